import type { PendingAction } from "@/db";
import { refuseSignedOutDevice } from "@/lib/devices";
import { ChiefError, isDiskFull, messageOf } from "@/lib/errors";
import { setConfirmedMain } from "@/lib/release";
import { openRuns } from "@/lib/runs";
import {
  addPendingAction,
  type Chief,
  endAction,
  findAction,
  listPendingActions,
  recordActionResult,
} from "@/lib/store";
import type { ActionResult, OwnerAction } from "@/lib/types";
import { currentMains, type GoingAlong, goingAlong, LATER_COMMITS } from "./going-along";
import { type PreparedAction, prepareAction } from "./prepare-action";

/** What the owner reads before they confirm. `covers` goes back with the confirmation. */
export type Confirmation = PreparedAction["prompt"] & {
  setsOff: string;
  along: GoingAlong[];
  /** What becomes of commits that reach main from now on. Null if nothing ships. */
  laterCommits: string | null;
  covers: string[];
  undoWithinMs: number;
};

export type ActionReply =
  | { state: "unconfirmed"; confirmation: Confirmation }
  | { state: "pending"; id: number }
  | ({ state: "done" } & ActionResult);

const coverOf = ({ covers, consequences }: PreparedAction) => [...covers, ...consequences.impacts];

const isCovered = (parts: string[], confirmed: string[]) => parts.every((part) => confirmed.includes(part));

/**
 * The way of every action from a screen. One that ships, spends or closes something is only described, until it comes
 * again with what that description `covers`. It then waits, and can be undone, until the dispatcher carries it out.
 * `device` is the paired device that asks, if one does.
 */
export async function requestAction(
  chief: Chief,
  action: OwnerAction,
  confirmed?: string[],
  device: number | null = null,
): Promise<ActionReply> {
  const prepared = await prepareAction(chief, action);
  const { subject, orders, title, prompt, consequences, needs } = prepared;
  if (needs === "nothing") return { state: "done", ...chief.write(prepared.apply) };
  const { undoWithin } = chief.config();
  const refuseSecond = () => {
    const first = listPendingActions(chief).find((each) => each.subject === subject);
    if (first) throw new ChiefError("stale", `"${first.title}" is about to take effect. Undo that first.`);
  };
  refuseSecond();
  const mains = await currentMains(chief, consequences.releases, confirmed);
  const covers = [...coverOf(prepared), ...mains.map(({ cover }) => cover)];
  const isConfirmed = confirmed && isCovered(coverOf(prepared), confirmed) && mains.every((main) => main.isConfirmed);
  if (needs === "confirm" && !isConfirmed) {
    const along = await goingAlong(chief, consequences.releases, orders);
    const laterCommits = mains.length ? LATER_COMMITS[prepared.shipsAsListed ? "ask" : "go"] : null;
    const confirmation = {
      ...prompt,
      setsOff: consequences.text,
      along,
      laterCommits,
      covers,
      undoWithinMs: undoWithin,
    };
    return { state: "unconfirmed", confirmation };
  }
  return chief.write(() => {
    refuseSignedOutDevice(chief, device);
    refuseSecond();
    const dueAt = chief.now() + undoWithin;
    const id = addPendingAction(chief, {
      action,
      subject,
      orders,
      title,
      setsOff: consequences.text,
      covers,
      device,
      dueAt,
    });
    return { state: "pending", id };
  });
}

export function undoAction(chief: Chief, id: number): void {
  if (endAction(chief, id, "undone") || findAction(chief, id)?.state !== "done") return;
  throw new ChiefError("stale", "It has taken effect, so it was not undone. Stop the order to keep it from going on.");
}

/**
 * Returns whether any was due. Each ends in the transaction that applies it, so neither a kill nor a late undo can split
 * or repeat it.
 */
export async function carryOutDueActions(dispatcher: Chief): Promise<boolean> {
  const chief: Chief = { ...dispatcher, actor: "dashboard" };
  const due = listPendingActions(chief).filter(({ dueAt }) => dueAt <= chief.now());
  for (const pending of due) {
    await carryOut(chief, pending).catch((error) => {
      if (isDiskFull(error)) throw error;
      endAction(chief, pending.id, "refused", { said: messageOf(error) });
    });
  }
  return due.length > 0;
}

async function carryOut(chief: Chief, { id, action, covers, device }: PendingAction): Promise<void> {
  refuseSignedOutDevice(chief, device);
  // What it sets off cannot be known while the config is broken.
  chief.config();
  const prepared = await prepareAction(chief, action);
  if (!isCovered(coverOf(prepared), covers))
    throw new ChiefError("stale", "It would now do something other than what you saw. Read it again.");
  const mains = await currentMains(chief, prepared.consequences.releases, covers);
  if (!mains.every((main) => main.isConfirmed))
    throw new ChiefError("stale", "Main has changed since you confirmed, and all of it would go out. Read it again.");
  chief.write(() => {
    if (!endAction(chief, id, "done")) return;
    const before = new Set(openRuns(chief).map((run) => run.id));
    recordActionResult(chief, id, prepared.apply());
    if (!prepared.shipsAsListed) return;
    const own = openRuns(chief).filter((run) => prepared.orders.includes(run.orderId) || !before.has(run.id));
    for (const { project, tip } of mains)
      setConfirmedMain(
        chief,
        own.flatMap((run) => (run.project === project ? run.id : [])),
        tip,
      );
  });
}
