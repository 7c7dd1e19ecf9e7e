import { positionOf } from "@/lib/runs";
import type { Flow } from "@/lib/types";
import type { StageCatalog, StageDefinition } from "./context";
import { prepare } from "./stages/prepare";

export interface FlowDefinition {
  name: string;
  /** What a run stores. */
  stages: Flow;
  catalog: StageCatalog;
}

export function describeFlow(name: string, definitions: StageDefinition[]): FlowDefinition {
  const described = definitions.map((stage) => ({ ...stage, roles: stage.roles?.map((role) => role.name) }));
  // JSON leaves the code behind.
  const stages: Flow = JSON.parse(JSON.stringify(described));
  return { name, stages, catalog: new Map(definitions.map((stage) => [stage.name, stage])) };
}

/** An order's flow. Throws for a flow that could not come to an end, or would lose work or land it unchecked. */
export function defineFlow(name: string, definitions: StageDefinition[]): FlowDefinition {
  const flow = describeFlow(name, definitions);
  const [fault] = faultsOf(flow.stages);
  if (fault) throw new Error(`In the flow ${name}, ${fault}.`);
  return flow;
}

function faultsOf(stages: Flow): string[] {
  const landing = stages.findIndex(({ kind }) => kind === "land");
  const checked = stages.slice(0, landing).some(({ kind, holdsFor }) => kind === "check" && holdsFor === "commit");
  const faults = stages.flatMap(({ name, backTo, writes }, position) => [
    positionOf(stages, name) < position && `two stages are named ${name}`,
    backTo !== undefined &&
      positionOf(stages.slice(0, position), backTo) < 0 &&
      `${name} sends work back to ${backTo}, which does not come before it`,
    landing >= 0 &&
      position > landing &&
      (writes || backTo !== undefined) &&
      `${name} would change work that has landed`,
  ]);
  return [
    ...faults,
    stages[0]?.name !== prepare.name && `${prepare.name} does not come first, so no stage has a worktree`,
    landing >= 0 && !checked && "nothing checks the commit before it lands",
  ].filter((fault) => typeof fault === "string");
}
