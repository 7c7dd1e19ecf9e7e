import { ChiefError } from "@/lib/errors";
import { checkWords, getOrder } from "@/lib/orders";
import { appendEntry, FLOWS, isOpen, journalOf, latestRun, readJournal, setStatus } from "@/lib/runs";
import { type Chief, recordEvent } from "@/lib/store";

/** The owner's word to a run. When the current stage ends, the planner or builder gets it, and all gates follow again. */
export function sendNote(chief: Chief, id: string, words: string): void {
  const text = checkWords(words);
  if (!text) throw new ChiefError("invalid", "The note is empty.");
  chief.write(() => {
    const order = getOrder(chief, id);
    const run = latestRun(chief, order);
    if (!run || !isOpen(run)) throw new ChiefError("refused", `${order.id} is not running. Edit its text instead.`);
    if (run.landed || (run.status === "working" && run.stage === "land")) {
      throw new ChiefError(
        "refused",
        `${order.id} is landing or has landed, so no builder would read the note. Add a new order.`,
      );
    }
    if (run.status === "asking") throw new ChiefError("refused", `${order.id} waits for your answer. Say it there.`);
    const { passed } = readJournal(FLOWS[run.flow], journalOf(chief, run.id));
    const to = run.flow === "planned" && !passed.has("plan-gate") && !passed.has("build") ? "plan" : "build";
    appendEntry(chief, run, { kind: "ruling", ruling: { do: "revise", to }, answers: null, text });
    recordEvent(chief, { actor: "owner", type: "note", orderId: order.id, data: { text } });
    if (run.status === "waiting") setStatus(chief, run, "ready", "owner", { waiting: null });
  });
}
