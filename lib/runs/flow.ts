import type { Run } from "@/db";
import { type Flow, REFINE, type Stage } from "@/lib/types";

/** A stage of a flow by its name. An entry of the journal always names one; should it not, the name must do. */
export function stageIn(flow: Flow, name: string): Stage {
  return flow.find((stage) => stage.name === name) ?? { name, label: name, kind: "work" };
}

export function currentStage(run: Pick<Run, "flow" | "stage">): Stage {
  return stageIn(run.flow, run.stage);
}

export function positionOf(flow: Flow, name: string): number {
  return flow.findIndex((stage) => stage.name === name);
}

/** Undefined for a flow that lands nothing. */
export function landingOf(flow: Flow): Stage | undefined {
  return flow.find(({ kind }) => kind === "land");
}

/** Whether a flow comes to this stage when all goes well. */
export function isOnTheWay({ kind, retired }: Stage): boolean {
  return kind !== "rollback" && !retired;
}

/** The stage that makes the change itself, and that the owner takes over with `chief work`. */
export function writerOf(flow: Flow): Stage | undefined {
  return flow.find(({ mustChange }) => mustChange) ?? flow.find(({ writes }) => writes);
}

export function testerOf(flow: Flow): Stage | undefined {
  return flow.find(({ testsOnly }) => testsOnly);
}

/** Who does a stage's work, as in "the builder". */
export function agentAt({ roles, label }: Stage): string {
  return roles?.[0] ?? `${label} stage`;
}

/** A check or a review of the diff, as opposed to one of a plan or a release. */
export function judgesTheChange({ kind, holdsFor }: Stage): boolean {
  return holdsFor !== undefined && (kind === "check" || kind === "review");
}

/** The gate at which the owner sees the change itself. */
export function isGateTwo({ kind, holdsFor, onFindings }: Stage): boolean {
  return kind === "gate" && holdsFor === "patch" && !onFindings;
}

export function isRehearsal(run: Pick<Run, "flow"> | undefined): boolean {
  return run?.flow.some(({ dry }) => dry) ?? false;
}

export function landsByPull({ flow }: Pick<Run, "flow">): boolean {
  return flow.some(({ publishes }) => publishes);
}

/** Whether the branch's last commit may be on the forge. Chief then adds to it, and never rewrites it. */
export function isPublished({ pull, head }: Pick<Run, "pull" | "head">): boolean {
  return head !== null && (pull?.tip === head.commit || pull?.pushing === head.commit);
}

/** A report or a refinement: it makes no branch, so neither the check nor production concerns it. */
export function onlyReads({ flow }: Pick<Run, "flow">): boolean {
  return !flow.some(({ writes }) => writes);
}

/** It works on the order's text, and does not carry it out. */
export function isRefining({ flow }: Pick<Run, "flow">): boolean {
  return flow[0]?.name === REFINE;
}

/** The stage that sees landed work delivered. */
export function acceptOf(flow: Flow): Stage | undefined {
  return flow.findLast(({ kind }) => kind === "accept");
}
