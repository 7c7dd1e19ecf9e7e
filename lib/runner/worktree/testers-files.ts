import { changedPaths } from "@/lib/git";
import { currentStage, journalOf, type Progress, testerOf } from "@/lib/runs";
import type { Flow } from "@/lib/types";
import { branchOf, type RunContext } from "../context";
import { fileRoles } from "../test-evidence/test-files";

/** The test files, fixtures and helpers in which the branch differs from main. */
export async function changedTests({ repo, run, settings }: RunContext): Promise<string[]> {
  const { base, head } = branchOf(run);
  const roleOf = fileRoles(settings.tests);
  return (await changedPaths(repo, base, head.commit)).filter((path) => roleOf(path) !== "code");
}

export function testersWork(flow: Flow, { passed }: Progress) {
  return passed.get(testerOf(flow)?.name ?? "")?.evidence;
}

/**
 * Of these edits, those that the run's stage may not make: a tester's to code, or a builder's to the tester's or the
 * owner's tests, or to the helpers and fixtures that those rest on.
 */
export function barredPaths({ chief, run, settings }: RunContext, paths: string[]): string[] {
  if (!testerOf(run.flow) || run.baseline?.withOwner) return [];
  const { testsOnly, writes } = currentStage(run);
  const roleOf = fileRoles(settings.tests);
  if (testsOnly) return paths.filter((path) => roleOf(path) === "code");
  const last = journalOf(chief, run.id).findLast(
    ({ outcome }) => outcome?.kind === "pass" && outcome.testFiles,
  )?.outcome;
  if (!writes || last?.kind !== "pass") return [];
  const locked = new Set(last.testFiles);
  return paths.filter((path) => locked.has(path) || roleOf(path) === "support");
}
