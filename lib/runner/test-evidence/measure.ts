import { listOf } from "@/lib/text";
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
  /** Runs it once more on the change itself, which has passed. */
  checkAgain(): Promise<Trial>;
  mainIsGreen: boolean;
  addsAssertion(): Promise<boolean>;
}

/**
 * An outage can fail a check in any words. So a failure counts only if the change itself still passes, and the mix then
 * fails again: the outage may have ended in between. Returns why it cannot count.
 */
async function whyNotWorking(checkAgain: Subject["checkAgain"]): Promise<string | undefined> {
  const control = await checkAgain();
  if (control.result === "fail") return "the check now fails on the change too, which had passed it";
  return control.result === "none" ? control.why : undefined;
}

export type Proof =
  /** With `missesName`, the failure may be no more than that of an import. */
  | { proof: Exclude<TestProof, "unknown">; output?: string; missesName?: boolean }
  | { proof: "unknown"; why: string; output?: string };

const ONLY_AN_IMPORT =
  "the check fails with them on main's code, but Chief finds no new assertion in them, so the cause may be just an import of something that main lacks";

/** Do the change's tests fail on main's code? */
export async function measureProof({ change, checkWith, checkAgain, addsAssertion }: Subject): Promise<Proof> {
  const unknown = (why: string): Proof => ({ proof: "unknown", why });
  if (change.mixed.length) return unknown(`tests and code share a file, in ${listOf(change.mixed, 3)}`);
  if (!change.bringsTests) return { proof: "no-tests" };
  let trial = await checkWith(change.code);
  if (trial.result === "fail") {
    // Not from memory: main's code may need something that is down now, and that the change does without.
    const main = await checkWith([...change.code, ...change.tests]);
    if (main.result === "none") return unknown(main.why);
    if (main.result === "fail") return unknown(trial.unlikeMain ?? "main fails the check without these tests too");
    const why = await whyNotWorking(checkAgain);
    if (why) return unknown(why);
    trial = await checkWith(change.code);
  }
  if (trial.result === "none") return unknown(trial.why);
  if (trial.result === "pass") return trial.unlikeMain ? unknown(trial.unlikeMain) : { proof: "passes-without" };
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
export async function measureOldTests({ change, checkWith, checkAgain, mainIsGreen }: Subject): Promise<OldTests> {
  const { old, tests, code } = change;
  if (old.length === 0) return { result: "untouched" };
  if (code.length === 0 && mainIsGreen) return { result: "pass" };
  // New tests are left out first: they may need a new helper, or repeat the name of a test that has moved to them.
  const alone = await checkWith(tests);
  // Then they stay, for a check that names them, or that counts their coverage.
  const trial = alone.result === "fail" && pathsOf(old).length < tests.length ? await checkWith(pathsOf(old)) : alone;
  if (trial.result === "none") return trial;
  if (trial.result === "pass") return { result: "pass" };

  const suspects = await narrowDown(old, checkWith);
  const why = await whyNotWorking(checkAgain);
  if (why) return { result: "none", why };
  const groups: OldTest[][] = [];
  let output = "";
  for (const group of suspects) {
    const again = await checkWith(pathsOf(group));
    if (again.result === "none") return again;
    if (again.result === "pass") continue;
    groups.push(group);
    output ||= again.output;
  }
  if (groups.length === 0) return { result: "none", why: "the check failed with them, and then passed" };
  const broken = groups.flat().map(({ path }) => path);
  // A new test also fails when only its old fixture is put back, and an old test with a new helper.
  const each = broken.length === 1 || (broken.length === groups.length && !old.some(({ isSupport }) => isSupport));
  return { result: "fail", broken, each, output };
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
