import { listOf, unreachableLine } from "@/lib/text";
import type { TestProof } from "@/lib/types";
import { namesSomethingMissing } from "./assertions";
import type { OldTest, SplitChange } from "./change";

/** How the check ended on a mix of the change and main. */
export type Trial =
  | {
      result: "pass" | "fail";
      output: string;
      /** Why main's files did not quite make main's code, as when other packages are installed. */
      unlikeMain?: string;
    }
  | { result: "none"; why: string };

/** What the measurements need of a run. */
export interface Subject {
  change: SplitChange;
  /** Runs the check on the change, with these paths as they are on main. */
  checkWith(fromMain: string[]): Promise<Trial>;
  mainIsGreen: boolean;
  addsAssertion(): Promise<boolean>;
}

/**
 * A failure in the words of an outage may be the tests' own. It counts only if the change itself, which has passed,
 * still does, and the mix then fails again: the server may have come back in between.
 */
export async function rulingOutOutage(run: Subject["checkWith"], fromMain: string[]): Promise<Trial> {
  const trial = await run(fromMain);
  if (trial.result !== "fail" || !unreachableLine(trial.output)) return trial;
  const control = await run([]);
  if (control.result === "fail")
    return { result: "none", why: "the check could not reach a server, and then failed on the change too" };
  return control.result === "none" ? control : run(fromMain);
}

export type Proof =
  /** With `missesName`, the failure may be no more than that of an import. */
  | { proof: Exclude<TestProof, "unknown">; output?: string; missesName?: boolean }
  | { proof: "unknown"; why: string; output?: string };

const ONLY_AN_IMPORT =
  "the check fails with them on main's code, but Chief finds no new assertion in them, so the cause may be just an import of something that main lacks";

/** Do the change's tests fail on main's code? */
export async function measureProof({ change, checkWith, mainIsGreen, addsAssertion }: Subject): Promise<Proof> {
  const unknown = (why: string): Proof => ({ proof: "unknown", why });
  if (change.mixed.length) return unknown(`tests and code share a file, in ${listOf(change.mixed, 3)}`);
  if (!change.bringsTests) return { proof: "no-tests" };
  const trial = await checkWith(change.code);
  if (trial.result === "none") return unknown(trial.why);
  const { unlikeMain } = trial;
  if (trial.result === "pass") return unlikeMain ? unknown(unlikeMain) : { proof: "passes-without" };
  if (!mainIsGreen || unlikeMain) {
    const control = await checkWith([...change.code, ...change.tests]);
    if (control.result === "none") return unknown(control.why);
    if (control.result === "fail") return unknown(unlikeMain ?? "main fails the check without these tests too");
  }
  const { output } = trial;
  const missesName = namesSomethingMissing(output);
  if ((missesName || !output.trim()) && !(await addsAssertion())) return { ...unknown(ONLY_AN_IMPORT), output };
  return { proof: "fails-without", output, missesName };
}

export type OldTests =
  | { result: "untouched" | "pass" }
  | { result: "none"; why: string }
  /** Unless `each` was seen to fail, it is only known that some of them do. */
  | { result: "fail"; broken: string[]; each: boolean; output: string };

/** Enough to find one file among sixteen. */
const MAX_NARROWING_CHECKS = 8;

const pathsOf = (tests: OldTest[]) => tests.flatMap(({ path, renamedTo }) => (renamedTo ? [path, renamedTo] : path));

/** Do main's versions of the tests that the change edits or deletes pass on the new code? */
export async function measureOldTests({ change, checkWith, mainIsGreen }: Subject): Promise<OldTests> {
  const { old, tests, code } = change;
  if (old.length === 0) return { result: "untouched" };
  if (code.length === 0 && mainIsGreen) return { result: "pass" };
  // New tests are left out first: they may need a new helper, or repeat the name of a test that has moved to them.
  const alone = await checkWith(tests);
  // Then they stay, for a check that names them, or that counts their coverage.
  const trial = alone.result === "fail" && pathsOf(old).length < tests.length ? await checkWith(pathsOf(old)) : alone;
  if (trial.result === "none") return trial;
  if (trial.result === "pass") return { result: "pass" };

  const groups = await narrowDown(old, checkWith);
  const broken = groups.flat().map(({ path }) => path);
  // A new test also fails when only its old fixture is put back, and an old test with a new helper.
  const each = broken.length === 1 || (broken.length === groups.length && !old.some(({ isSupport }) => isSupport));
  return { result: "fail", broken, each, output: trial.output };
}

/** Halves a set of files that fails for as long as that tells which of them do. Each group that is left has failed. */
async function narrowDown(failing: OldTest[], checkWith: Subject["checkWith"]): Promise<OldTest[][]> {
  let checksLeft = MAX_NARROWING_CHECKS;
  const narrow = async (group: OldTest[]): Promise<OldTest[][]> => {
    if (group.length === 1 || checksLeft < 2) return [group];
    checksLeft -= 2;
    const middle = Math.ceil(group.length / 2);
    const failed: OldTest[][] = [];
    for (const half of [group.slice(0, middle), group.slice(middle)]) {
      const { result } = await checkWith(pathsOf(half));
      if (result === "none") return [group];
      if (result === "fail") failed.push(half);
    }
    const groups: OldTest[][] = [];
    for (const half of failed) groups.push(...(await narrow(half)));
    return failed.length ? groups : [group];
  };
  return narrow(failing);
}
