import type { Run } from "@/db";
import { type Chief, recordEvent } from "@/lib/store";
import type { Actor, BranchHead, Flow, JournalEntry, Stage } from "@/lib/types";
import { landingOf, positionOf, writerOf } from "./flow";
import { appendEntry, journalOf } from "./journal";
import { type Progress, readJournal } from "./progress";
import { getRun } from "./store";

/** Whether the owner made the change that the branch has. */
export function isOwnWork(flow: Flow, { passed }: Progress, head: BranchHead | null): boolean {
  const made = passed.get(writerOf(flow)?.name ?? "");
  return Boolean(made?.evidence.byHand) && made?.head?.patch === head?.patch;
}

/** Whether the run counts as landed because the owner has answered "It is in main". */
export function isInMainByWord({ flow, landed, revertedBy }: Run, journal: JournalEntry[]): boolean {
  if (!landed || revertedBy) return false;
  return Boolean(readJournal(flow, journal).passed.get(landingOf(flow)?.name ?? "")?.evidence.byWord);
}

/** Whether a gate asks whatever the change touches: in a dialog run, and once the owner has asked for changes there. */
export function gateAlwaysAsks(gate: Stage, mode: Run["mode"], journal: JournalEntry[]): boolean {
  const sentBack = ({ stage, outcome }: JournalEntry) =>
    stage === gate.name &&
    outcome?.kind === "ruling" &&
    outcome.answers === "final-approval" &&
    outcome.ruling.do === "revise";
  return mode === "dialog" || journal.some(sentBack);
}

/** The gates whose approval can still be withdrawn: that of a change until it lands, and that of a plan until the build begins. */
export function standingApprovals(run: Run, journal: JournalEntry[]): Stage[] {
  if (run.landed) return [];
  const { passed } = readJournal(run.flow, journal);
  return run.flow.filter(({ kind, name, holdsFor }, position) => {
    const pass = passed.get(name);
    if (kind !== "gate" || pass?.how !== "ruling") return false;
    if (holdsFor) return pass.head?.[holdsFor] === run.head?.[holdsFor];
    return !journal.some(({ id, stage }) => id > pass.entry && positionOf(run.flow, stage) > position);
  });
}

/** Whether work has begun on a plan that the owner approved, and there is no later approval to withdraw. Only Stop ends that. */
export function isPlanInUse(run: Run, journal: JournalEntry[]): boolean {
  const { passed } = readJournal(run.flow, journal);
  const approved = run.flow.some(
    ({ kind, name, holdsFor }) => kind === "gate" && !holdsFor && passed.get(name)?.how === "ruling",
  );
  return approved && !run.landed && standingApprovals(run, journal).length === 0;
}

/** Has those gates ask again. Returns whether there was one. */
export function withdrawApprovals(chief: Chief, runId: number, actor: Actor): boolean {
  const run = getRun(chief, runId);
  const gates = standingApprovals(run, journalOf(chief, runId));
  for (const { name, label } of gates) {
    appendEntry(chief, run, { kind: "ruling", ruling: { do: "withdraw" }, answers: null, text: null }, name);
    recordEvent(chief, { actor, type: "approval-withdrawn", orderId: run.orderId, data: { text: label } });
  }
  return gates.length > 0;
}
