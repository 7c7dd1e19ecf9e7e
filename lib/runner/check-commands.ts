import { evidenceFrom, type StageContext } from "./context";
import { plan } from "./stages/plan";

/** The project's check, and the plan's success commands. */
export function checkCommands({ settings: { check: own = "none" }, progress }: StageContext): string[] {
  const criteria = evidenceFrom(progress, plan).plan?.successCriteria.filter((command) => command.trim()) ?? [];
  return [...(own === "none" ? [] : [own]), ...criteria];
}
