import { useState } from "react";
import { Input } from "@/components/ui/field";
import { Segmented } from "@/components/ui/segmented";
import type { AnswerForm, ShownQuestion } from "./use-answer-form";

/** What a decision sets off: the orders that wait on it, and a new order that carries it out. */
export function Consequences({ question, reply }: { question: ShownQuestion; reply: AnswerForm }) {
  const [adding, setAdding] = useState(false);
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 text-[13px] text-soft">
      {question.waiting && (
        <div className="flex flex-wrap items-center gap-2">
          Waiting orders
          <Segmented
            label="The waiting orders"
            size="small"
            options={["option", "go", "hold"]}
            labels={{ option: "as the option says", go: "go ahead", hold: "are held" }}
            value={reply.dependents ?? "option"}
            onChange={(value) => reply.setDependents(value === "option" ? null : value)}
          />
        </div>
      )}
      {adding || reply.followUp ? (
        <Input
          autoFocus={adding}
          onFocus={() => setAdding(true)}
          aria-label="Title of the follow-up order"
          placeholder="Title of a follow-up order, added with your answer"
          value={reply.followUp}
          onChange={(event) => reply.setFollowUp(event.target.value)}
        />
      ) : (
        <button type="button" className="link hover:text-ink" onClick={() => setAdding(true)}>
          Add a follow-up order
        </button>
      )}
    </div>
  );
}
