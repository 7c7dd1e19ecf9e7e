import { listOf } from "@/lib/text";
import type { SplitChange } from "./change";
import type { OldTests, Proof } from "./measure";

const MISSING_NAME =
  "The output there names something that main lacks, so this does not show that their assertions would catch a fault.";

/** `gates` are the protected files that the change edits. */
export function describeProof(measured: Proof, { code, old }: SplitChange, gates: string[] = []): string {
  switch (measured.proof) {
    case "fails-without": {
      const passes = gates.length
        ? `. The check passes with the change, but that edits ${listOf(gates, 2)}, so it may no longer run them`
        : ", and pass with the change";
      return `The change's tests fail on main's code${passes}.${measured.missesName ? ` ${MISSING_NAME}` : ""}`;
    }
    case "passes-without":
      return code.length
        ? "The change's tests also pass on main's code, so they prove nothing new. That is fine for a refactor."
        : "The change holds only tests, and they pass on main's code.";
    case "no-tests":
      return old.length ? "The change deletes test files and brings none." : "The change touches no test file.";
    case "unknown":
      return measured.output === undefined
        ? `It is not known whether the change's tests fail on main's code: ${measured.why}.`
        : `It is not known whether the change's tests test anything: ${measured.why}.`;
  }
}

export function describeOldTests(measured: OldTests): string {
  switch (measured.result) {
    case "untouched":
      return "";
    case "pass":
      return "Main's versions of the tests that it edits or deletes still pass.";
    case "none":
      return `It is not known whether main's versions of the tests that it edits or deletes still pass: ${measured.why}.`;
    case "fail": {
      const { broken, each } = measured;
      if (broken.length === 1) return `Main's version of ${broken[0]} fails on the new code.`;
      return each
        ? `Main's versions of ${listOf(broken)} each fail on the new code.`
        : `Main's version of at least one of ${listOf(broken)} fails on the new code.`;
    }
  }
}
