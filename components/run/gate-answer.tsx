import { useState } from "react";
import { type AnswerFormProps, useAnswerForm } from "@/components/question/use-answer-form";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Textarea } from "@/components/ui/field";
import { ErrorState } from "@/components/ui/states";
import { countOf } from "@/lib/text";

/** Approve, ask for changes or abort. It stays in view while the owner reads. */
export function GateAnswer({ comments = 0, ...props }: AnswerFormProps & { comments?: number }) {
  const reply = useAnswerForm(props);
  const [aborting, setAborting] = useState(false);
  const option = (key: string) => props.question.options.find((each) => each.key === key) ?? null;
  const [approve, revise, abort] = [option("approve"), option("revise"), option("abort")];
  // Going ahead would leave them unread.
  const unsent = comments > 0 || reply.words.trim() !== "";
  return (
    <div className="sticky bottom-3 z-20 space-y-2 rounded-xl border border-edge bg-card p-3 shadow-float">
      {reply.problem && <ErrorState message={reply.problem} />}
      <div className="flex flex-wrap items-end gap-2 max-sm:gap-x-1.5 max-sm:[&>button]:px-2 max-sm:[&>button]:text-[13px]">
        <Textarea
          ref={reply.wordsRef}
          rows={1}
          aria-label="What should change?"
          placeholder={reply.picked ? "First write what should change…" : "What should change?"}
          className="field-sizing-content max-h-40 min-h-[34px] flex-1 basis-64 resize-none"
          value={reply.words}
          onChange={(event) => reply.setWords(event.target.value)}
        />
        <Button variant={unsent ? "primary" : "plain"} disabled={reply.busy} onClick={() => reply.send(revise)}>
          {revise?.label}
        </Button>
        <Button
          variant={unsent ? "plain" : "primary"}
          disabled={reply.busy || unsent}
          onClick={() => reply.send(approve)}
        >
          {approve?.label}
        </Button>
        <Button variant="ghost" disabled={reply.busy} onClick={() => setAborting(true)}>
          {abort?.label}
        </Button>
      </div>
      {unsent && (
        <p className="text-soft text-xs">
          {comments > 0 && `${countOf(comments, "line comment")} will go to the builder. `}To go ahead instead, remove
          what you wrote.
        </p>
      )}
      {aborting && (
        <Dialog title="Abort this order?" onClose={() => setAborting(false)}>
          <p>{abort?.detail}</p>
          <DialogActions>
            <Button onClick={() => setAborting(false)}>Keep it</Button>
            <Button
              variant="danger"
              onClick={() => {
                setAborting(false);
                reply.send(abort);
              }}
            >
              Abort the order
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </div>
  );
}
