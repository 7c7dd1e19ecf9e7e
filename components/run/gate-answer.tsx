import { useEffect } from "react";
import { type ShownQuestion, useAnswerForm } from "@/components/question/use-answer-form";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import { ErrorState } from "@/components/ui/states";

/** Approve, ask for changes or abort. It stays in view while the owner reads. */
export function GateAnswer({ question }: { question: ShownQuestion }) {
  // The way on to the next change is at the top.
  const reply = useAnswerForm({ question, onAnswered: () => document.getElementById("page")?.scrollTo(0, 0) });
  // A gate is answered at its foot, and the next one opens at the top of the page.
  useEffect(() => () => document.getElementById("page")?.scrollTo(0, 0), [question.id]);
  const option = (key: string) => question.options.find((each) => each.key === key) ?? null;
  const [approve, revise] = [option("approve"), option("revise")];
  const unsent = reply.isBlocked(approve);
  // At a review's last round, going ahead overrules it.
  const advised =
    option("retry") && question.kind === "plan-approval" && question.options.find((each) => each.recommended);
  const next = unsent ? revise : advised || approve;
  return (
    <div className="sticky bottom-3 z-20 space-y-2 rounded-xl border border-edge bg-card p-3 shadow-float short:static">
      {reply.problem && <ErrorState message={reply.problem} />}
      <div className="flex flex-wrap items-end gap-2 max-sm:gap-x-1.5 max-sm:[&>button]:px-2 max-sm:[&>button]:text-[13px]">
        <Textarea
          ref={reply.wordsRef}
          rows={1}
          aria-label="What should change?"
          placeholder={reply.picked ? "First write what should change…" : "What should change?"}
          className="field-sizing-content max-h-40 min-h-[34px] flex-1 basis-64 resize-none"
          readOnly={question.pending}
          value={reply.words}
          onChange={(event) => reply.setWords(event.target.value)}
        />
        {[revise, approve, option("retry"), option("skip"), option("abort"), option("drop")].map(
          (each) =>
            each && (
              <Button
                key={each.key}
                variant={each === next ? "primary" : /^(abort|drop)$/.test(each.key) ? "ghost" : "plain"}
                title={each.setsOff}
                disabled={!reply.ready || reply.isBlocked(each)}
                onClick={() => reply.send(each)}
              >
                {each.label}
              </Button>
            ),
        )}
      </div>
      <p className="text-soft text-xs">{reply.notice || (next && `${next.label}: ${next.setsOff}`)}</p>
      {reply.dialog}
    </div>
  );
}
