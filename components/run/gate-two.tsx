import { FlaskConical } from "lucide-react";
import { useDraft } from "@/components/data/use-draft";
import { TONES, ToneIcon } from "@/components/log/tone";
import { Card } from "@/components/ui/card";
import { Field, Textarea } from "@/components/ui/field";
import { Inline } from "@/components/ui/inline";
import type { DescribedQuestion } from "@/lib/actions";
import { notesAsLines } from "@/lib/display";
import { draftKey } from "@/lib/types";
import type { FinalGate, RunView } from "@/lib/views";
import { BuilderNotes } from "./builder-notes";
import { Findings } from "./findings";
import { GateAnswer } from "./gate-answer";
import { GateDiff } from "./gate-diff";
import { GateHeading } from "./gate-heading";
import { Preview } from "./preview";
import { TryIt } from "./try-it";

export function GateTwo({ run, gate, question }: { run: RunView; gate: FinalGate; question: DescribedQuestion }) {
  const { stray, verdicts, tests } = gate;
  // By run, so that it is still there after another round.
  const [edited, setEdited] = useDraft(draftKey.message(run.id), null);
  const changed = edited?.trim() && edited.trim() !== gate.message ? edited : undefined;
  // The lists below say these.
  const context = [tests?.summary ?? "", run.preview?.summary ?? "", notesAsLines(run).join("\n")]
    .reduce((text, part) => text.replace(part, ""), question.context)
    .trim();
  return (
    <section aria-label="Gate two" className="space-y-4">
      <Card className="space-y-4 p-4 md:p-5">
        <GateHeading name="Gate two" question={question} context={context} />
        <ul className="space-y-1.5 border-t pt-4">
          {verdicts.map(({ stage, label, tone, summary, findings }) => (
            <li key={stage} className="space-y-1">
              <p className="flex gap-2">
                <ToneIcon tone={tone} className="mt-0.5" />
                <span>
                  <span className="inline-block first-letter:uppercase">{label}</span>: {TONES[tone].word}.{" "}
                  <span className="text-soft">{summary && <Inline>{summary}</Inline>}</span>
                </span>
              </p>
              <Findings findings={findings} />
            </li>
          ))}
          {tests && (
            <li className="wrap-anywhere flex gap-2">
              <FlaskConical size={14} aria-hidden className="mt-0.5 shrink-0 text-soft" />
              <span className="min-w-0">Tests: {tests.summary}</span>
            </li>
          )}
          {stray && (
            <li className="wrap-anywhere flex gap-2">
              <ToneIcon tone={stray.length ? "question" : "pass"} className="mt-0.5" />
              {stray.length
                ? `Files outside the plan: ${stray.length}, marked below.`
                : "Every changed file is in the plan."}
            </li>
          )}
        </ul>
        <BuilderNotes notes={run} />
        <Field
          label="Commit message"
          hint={
            edited !== null && (
              <>
                {changed
                  ? "Edited. The commit gets this message when you land, and is checked again. "
                  : "The builder's message stays. "}
                <button type="button" className="link" onClick={() => setEdited(null)}>
                  Reset
                </button>
              </>
            )
          }
        >
          <Textarea
            rows={3}
            className="field-sizing-content max-h-64 font-mono"
            value={edited ?? gate.message}
            onChange={(event) => setEdited(event.target.value)}
          />
        </Field>
      </Card>
      <Preview run={run}>
        <TryIt run={run.id} question={question.id} commit={gate.commit} />
      </Preview>
      <GateDiff run={run.id} gate={gate} />
      <GateAnswer question={question} />
    </section>
  );
}
