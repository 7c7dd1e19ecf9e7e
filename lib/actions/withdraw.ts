import { ChiefError } from "@/lib/errors";
import { getOrder } from "@/lib/orders";
import { leaveQuestions } from "@/lib/questions";
import { currentStage, isOpen, isPlanInUse, journalOf, latestRun, moveRun, withdrawApprovals } from "@/lib/runs";
import type { Chief } from "@/lib/store";

/** Takes back the owner's approval at a gate, which then asks again. The order is not held. */
export function withdrawApproval(chief: Chief, id: string): void {
  chief.write(() => {
    const order = getOrder(chief, id);
    const run = latestRun(chief, order);
    if (run?.status === "working" && currentStage(run).kind === "land")
      throw new ChiefError("refused", `${order.id} is landing. Stop it to keep it from shipping.`);
    if (run && isOpen(run) && isPlanInUse(run, journalOf(chief, run.id)))
      throw new ChiefError(
        "refused",
        `The build of ${order.id} has begun on the plan that you approved. Stop it to keep it from going on.`,
      );
    if (!run || !isOpen(run) || !withdrawApprovals(chief, run.id, chief.actor))
      throw new ChiefError("refused", `${order.id} has no approval that could still be withdrawn.`);
    if (run.status !== "waiting" && run.status !== "asking") return;
    leaveQuestions(chief, order.id);
    moveRun(chief, chief.actor, run, { from: [run.status], to: "ready", waiting: null });
  });
}
