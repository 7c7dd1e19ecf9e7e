import { rm } from "node:fs/promises";
import { changeOrder, inOneAct } from "@/lib/changes";
import { contains, findBranch, tryGit } from "@/lib/git";
import { sessionDirOf } from "@/lib/jobs";
import { getOrder } from "@/lib/orders";
import { leaveQuestions } from "@/lib/questions";
import { DELIVERIES, latestRun, type Progress, setStatus, updateRun } from "@/lib/runs";
import type { RunContext } from "./context";
import { handoffOf } from "./handoff";
import { closeWorktree } from "./worktree/close";

/** Marks an order done. The only way here is a journal in which landing and acceptance have passed. */
export async function finish(ctx: RunContext, progress: Progress): Promise<void> {
  const { chief, run, order } = ctx;
  const delivery = progress.passed.get("accept")?.evidence.delivery;
  if (!delivery || !run.landed) throw new Error(`Run ${run.id} has no evidence that it is done.`);
  if (await closeWorktree(ctx).catch(() => false)) await deleteMergedBranch(ctx, run.landed);
  await rm(sessionDirOf(chief, run.id), { recursive: true, force: true }).catch(() => {});
  const handoff = await handoffOf(ctx, `Done: ${DELIVERIES[delivery]}.`);

  inOneAct(chief, "chief", (act) => {
    const closedAt = chief.now();
    setStatus(chief, run, "done", "chief", { delivery, handoff, releasing: false, waiting: null, restedAt: closedAt });
    changeOrder(chief, act, getOrder(chief, order.id), "done", {
      closed: "done",
      closedAt,
      held: false,
      heldUntil: null,
    });
    leaveQuestions(chief, order.id);
    if (!order.reverts) return;
    const undone = getOrder(chief, order.reverts.order);
    const undoneRun = latestRun(chief, undone);
    if (undoneRun) updateRun(chief, undoneRun.id, { revertedBy: order.id });
    changeOrder(chief, act, undone, "reverted", { closed: "dropped", closedAt, approval: null });
  });
}

async function deleteMergedBranch({ repo, run }: RunContext, landed: string): Promise<void> {
  const branch = run.branch ? await findBranch(repo, run.branch) : null;
  if (!branch || branch.checkout || !(await contains(repo, landed, branch.tip))) return;
  await tryGit(repo, ["update-ref", "-d", `refs/heads/${branch.name}`, branch.tip]);
}
