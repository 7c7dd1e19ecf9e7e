import { Card } from "@/components/ui/card";
import type { DescribedQuestion } from "@/lib/actions";
import type { DesignView } from "@/lib/views";
import { useComments } from "./comments";
import { DesignRounds } from "./design";
import { GateAnswer } from "./gate-answer";
import { GateHeading } from "./gate-heading";

/** Gate one of the designed flow, and the question at the audit's last round. */
export function DesignGate({
  run,
  design,
  question,
}: {
  run: number;
  design: DesignView;
  question: DescribedQuestion;
}) {
  const commenting = useComments(run);
  return (
    <section aria-label="Gate one" className="space-y-4">
      <Card className="space-y-5 p-4 md:p-5">
        <GateHeading name="Gate one" question={question} context={question.context} />
        <div className="border-t pt-4">
          <DesignRounds design={design} commenting={commenting} />
        </div>
      </Card>
      <GateAnswer question={question} />
    </section>
  );
}
