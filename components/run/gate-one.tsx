import { Card } from "@/components/ui/card";
import type { DescribedQuestion } from "@/lib/actions";
import type { PlanGate } from "@/lib/views";

import { Findings } from "./findings";
import { GateAnswer } from "./gate-answer";
import { GateHeading } from "./gate-heading";
import { PlanSections } from "./plan";

export function GateOne({ gate, question }: { gate: PlanGate; question: DescribedQuestion }) {
  const { plan, draft, objections, ratings, remarks } = gate;
  return (
    <section aria-label="Gate one" className="space-y-4">
      <Card className="space-y-5 p-4 md:p-5">
        <GateHeading name="Gate one" question={question} context={gate.code} />
        <div className="border-t pt-4">
          <PlanSections plan={plan} draft={draft} />
        </div>
        <div className="space-y-2 border-t pt-4">
          <h3 className="eyebrow">What the plan review changed</h3>
          <p>
            {objections.length
              ? `It sent the plan back ${objections.length === 1 ? "once" : `${objections.length} times`}.`
              : "Nothing."}{" "}
            {draft && "What differs from the first draft is marked above. "}
            {ratings}
          </p>
          {objections.map(({ id, summary, findings }, index) => (
            <div key={id} className="space-y-1">
              <p className="text-soft text-xs">
                Round {index + 1}: {summary}
              </p>
              <Findings findings={findings} />
            </div>
          ))}
          {remarks.length > 0 && <p className="text-soft text-xs">Its remarks on this version:</p>}
          <Findings findings={remarks} />
        </div>
      </Card>
      <GateAnswer question={question} />
    </section>
  );
}
