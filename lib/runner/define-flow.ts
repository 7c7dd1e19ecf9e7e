import { positionOf } from "@/lib/runs";
import type { Flow } from "@/lib/types";
import type { StageCatalog, StageDefinition } from "./context";

export interface FlowDefinition {
  name: string;
  /** What a run stores. */
  stages: Flow;
  catalog: StageCatalog;
}

/** Throws for a flow that could not come to an end. */
export function defineFlow(name: string, definitions: StageDefinition[]): FlowDefinition {
  const described = definitions.map((stage) => ({ ...stage, roles: stage.roles?.map((role) => role.name) }));
  // JSON leaves the code behind.
  const stages: Flow = JSON.parse(JSON.stringify(described));
  for (const [position, stage] of stages.entries()) {
    if (positionOf(stages, stage.name) < position)
      throw new Error(`The flow ${name} has two stages named ${stage.name}.`);
    if (stage.backTo !== undefined && positionOf(stages.slice(0, position), stage.backTo) < 0)
      throw new Error(
        `In the flow ${name}, ${stage.name} sends work back to ${stage.backTo}, which does not come before it.`,
      );
  }
  return { name, stages, catalog: new Map(definitions.map((stage) => [stage.name, stage])) };
}
