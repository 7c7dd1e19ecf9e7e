import { type ReactNode, useState } from "react";
import remarkGfm from "remark-gfm";
import { Inline } from "@/components/ui/inline";
import { Markdown } from "@/components/ui/markdown";
import { Segmented } from "@/components/ui/segmented";
import { countOf } from "@/lib/text";
import type { DesignRound, DesignView } from "@/lib/views";
import { Commentable, placeOf } from "./commentable";
import { type Commenting, commentKey } from "./comments";
import { Findings } from "./findings";
import { LineComments } from "./line-comments";
import { Fold, Scroller } from "./output";
import { PlanSections, placesOfPlan } from "./plan";
import { Removed, Revised } from "./revisions";

/** Cut at blank lines, but for those in a fence or before an indented line. */
const blocksOf = (markdown = "") =>
  markdown.match(/(?:^ *(```|~~~)[\s\S]*?^ *\1.*\n?|.+\n?|\n(?=\n*[ \t]+\S))+/gm)?.map((block) => block.trimEnd()) ??
  [];

const placesOf = ({ requirements, design, plan, audit }: DesignRound) => [
  ...requirements.map((text, at) => placeOf("requirement", at, text)),
  ...blocksOf(design).map((text, at) => placeOf("design", at, text)),
  ...(plan ? placesOfPlan(plan) : []),
  ...(audit?.findings ?? []).map(({ text }, at) => placeOf("finding", at, text)),
];

/** Requirements, design, plan and audit, a round at a time. With `commenting`, as at a gate, nothing is folded. */
export function DesignRounds({ design, commenting }: { design: DesignView; commenting?: Commenting }) {
  const { rounds } = design;
  const [picked, pick] = useState<string | null>(null);
  const index = picked === null ? rounds.length - 1 : Number(picked);
  const [round, before] = [rounds[index], rounds[index - 1]];
  if (!round) return null;
  const isLatest = index === rounds.length - 1;
  const shown = placesOf(round).map(commentKey);
  const elsewhere = commenting?.comments.filter((each) => !shown.includes(commentKey(each))) ?? [];
  const part = (title: string, content: ReactNode) =>
    commenting ? (
      <section aria-label={title} className="space-y-2 border-t pt-4">
        <h3 className="font-serif text-lg">{title}</h3>
        {content}
      </section>
    ) : (
      <Fold title={title}>{content}</Fold>
    );
  return (
    <div className="wrap-anywhere space-y-3 leading-relaxed">
      {rounds.length > 1 && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-soft text-xs">
          Round
          <Scroller label="Rounds" className="max-w-full overflow-x-auto">
            <Segmented
              label="Round"
              size="small"
              options={rounds.map((_, at) => String(at))}
              labels={Object.fromEntries(rounds.map((_, at) => [at, ` ${at + 1} `]))}
              value={String(index)}
              onChange={pick}
            />
          </Scroller>
          <span>Findings by round: {rounds.flatMap(({ audit }) => audit?.blocking ?? []).join(" → ")}.</span>
          {before && <span>What differs from round {index} is marked.</span>}
        </div>
      )}
      <h3 className={commenting ? "font-serif text-lg" : "eyebrow"}>Requirements</h3>
      <Requirements {...{ round, before, commenting }} covers={isLatest ? design.covers : []} />
      {isLatest && design.red && <p className="text-soft text-xs">{design.red}</p>}
      {part("Design", <DesignText {...{ round, before, commenting }} />)}
      {round.plan && part("Plan", <PlanSections plan={round.plan} draft={before?.plan} commenting={commenting} />)}
      {part("Audit", <Audit audit={round.audit} accepted={isLatest && design.accepted} commenting={commenting} />)}
      {elsewhere.length > 0 &&
        part("Your comments on other rounds", <LineComments earlier={[]} unsent={elsewhere} commenting={commenting} />)}
    </div>
  );
}

interface Compared {
  round: DesignRound;
  before?: DesignRound;
  commenting?: Commenting;
}

function Requirements({ round, before, commenting, covers }: Compared & Pick<DesignView, "covers">) {
  return (
    <div>
      <ol aria-label="Requirements" className="list-decimal space-y-1 pl-6 marker:text-soft">
        {round.requirements.map((text, at) => {
          const tests = covers.flatMap(({ requirement, test }) => (requirement === at + 1 ? test : []));
          return (
            <li key={at}>
              <Commentable place={placeOf("requirement", at, text)} commenting={commenting}>
                <Inline>{text}</Inline>
                {before && !before.requirements.includes(text) && <Revised />}
                {covers.length > 0 && (
                  <span className="block text-soft text-xs">
                    {tests.length ? `The tester names: ${tests.join("; ")}` : "The tester names no test for this."}
                  </span>
                )}
              </Commentable>
            </li>
          );
        })}
      </ol>
      <Removed was={before?.requirements} now={round.requirements} />
    </div>
  );
}

function DesignText({ round, before, commenting }: Compared) {
  const [now, was] = [blocksOf(round.design), blocksOf(before?.design)];
  return (
    <div className="space-y-2">
      {now.map((block, at) => (
        <Commentable key={at} place={placeOf("design", at, block)} commenting={commenting}>
          <div className="flex items-baseline">
            <Markdown className="min-w-0" plugins={[remarkGfm]}>
              {block}
            </Markdown>
            {before && !was.includes(block) && <Revised />}
          </div>
        </Commentable>
      ))}
      <Removed was={was} now={now} />
    </div>
  );
}

function Audit({
  audit,
  accepted,
  commenting,
}: Pick<DesignRound, "audit"> & { accepted: boolean; commenting?: Commenting }) {
  if (!audit) return <p className="text-soft">The critic has not read this version.</p>;
  return (
    <div className="space-y-1">
      <p>
        {audit.blocking ? `It objected with ${countOf(audit.blocking, "finding")}. ` : "It passed. "}
        {accepted ? "You accepted them, and the builder and the reviewers are told." : audit.summary}
      </p>
      {audit.findings.map((finding, at) => (
        <Commentable key={at} place={placeOf("finding", at, finding.text)} commenting={commenting}>
          <Findings findings={[finding]} />
        </Commentable>
      ))}
    </div>
  );
}
