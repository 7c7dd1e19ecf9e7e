import Link from "next/link";
import type { ReactNode } from "react";
import { ToneIcon } from "@/components/log/tone";
import { Card } from "@/components/ui/card";
import { Inline } from "@/components/ui/inline";
import { Section } from "@/components/ui/page";
import { countOf, shortSha } from "@/lib/text";
import type { RunView } from "@/lib/views";
import { Output } from "./output";
import { Probes, resultLabel } from "./stages";

/** The latest result of each stage that "done" depends on. Shown once the work is on main. */
export function Proof({ run }: { run: RunView }) {
  if (!run.landed) return null;
  const proofStages = run.stages.filter(({ id }) => run.proof.includes(id));
  return (
    <Section title="Evidence">
      <Card className="p-4">
        <dl className="grid gap-x-4 text-[13px] sm:grid-cols-[7rem_minmax(0,1fr)] sm:gap-y-3">
          <Item name="commit">
            <code className="font-mono text-xs">{run.landed}</code>
          </Item>
          {run.releases.length > 0 && (
            <Item name="release">
              {run.releases.map(({ id, outcome }) => (
                <p key={id}>
                  <Link href={`/log/release/${id}`} prefetch={false} className="link">
                    Release {id}
                  </Link>
                  <span className="text-soft">: {outcome}</span>
                </p>
              ))}
            </Item>
          )}
          {proofStages.map((entry) => {
            const { id, stage, label, tone, time, summary, output, findings, probes } = entry;
            const commit = entry.commit ?? (tone === "skipped" ? null : entry.head);
            const overruled = run.nodes.some((node) => node.stage === stage && node.overruled);
            return (
              <Item key={id} name={label}>
                <p className="flex gap-1.5">
                  <ToneIcon tone={tone} className="mt-0.5" />
                  <span className="min-w-0">
                    {resultLabel(entry)}
                    {commit && ` on ${shortSha(commit)}`} at {time}
                    {findings && ` with ${findings.length ? countOf(findings.length, "finding") : "no finding"}`}.{" "}
                    {overruled && "You overruled it. "}
                    <span className="text-soft">{summary && <Inline>{summary}</Inline>}</span>
                  </span>
                </p>
                {/* A measurement prints failures that are meant to happen. They stay folded among the stages. */}
                {output && entry.kind !== "measure" && <Output label={`What the ${label} printed`}>{output}</Output>}
                <Probes probes={probes} />
              </Item>
            );
          })}
        </dl>
      </Card>
    </Section>
  );
}

function Item({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-soft first-letter:uppercase">{name}</dt>
      <dd className="wrap-anywhere min-w-0 space-y-1.5 max-sm:not-last:mb-3">{children}</dd>
    </>
  );
}
