import { useState } from "react";
import { Select } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { countOf, shortSha } from "@/lib/text";
import type { RunView } from "@/lib/views";
import { useComments } from "./comments";
import { RunDiff } from "./run-diff";

/** The run's diff. An earlier version can be picked, to read a round's findings on the lines that they meant. */
export function RunChanges({ run }: { run: RunView }) {
  const [picked, setPicked] = useState<string | null>(null);
  const { versions, shown } = run;
  const commenting = useComments(run.id);
  if (!shown) return null;
  const commit = versions.find((version) => version.commit === picked)?.commit ?? shown;
  const choice = versions.length > 1 && (
    <div className="w-64 max-w-[70%]">
      <Select
        aria-label="Version"
        className="truncate"
        value={commit}
        onChange={({ target }) => setPicked(target.value === shown ? null : target.value)}
      >
        {versions.map((version, index) => (
          <option key={version.commit} value={version.commit}>
            {index === versions.length - 1 ? "Latest" : `Version ${index + 1}`} · {shortSha(version.commit)} ·{" "}
            {countOf(version.findings.length, "finding")}
          </option>
        ))}
      </Select>
    </div>
  );
  return (
    <Section title="The change" aside={choice}>
      <RunDiff
        run={run.id}
        commit={commit}
        // They were written at gate two, and wait for it to ask again.
        commenting={commenting.comments.length > 0 && commit === shown ? commenting : undefined}
        findings={versions.find((version) => version.commit === commit)?.findings ?? []}
      />
    </Section>
  );
}
