import { expect, test } from "vitest";
import { measureOldTests, measureProof, type Subject } from "./measure";

/** `judge` is the check: it gets the paths that are main's. */
function subject(
  files: { old?: string[]; added?: string[]; unlikeMain?: string },
  judge: (fromMain: string[]) => boolean | null,
) {
  const { old = [], added = [], unlikeMain } = files;
  const checks: string[][] = [];
  const made: Subject = {
    change: {
      code: ["code"],
      tests: [...old, ...added],
      old: old.map((path) => ({ path, isSupport: path === "fixture" })),
      bringsTests: true,
      mixed: [],
    },
    mainIsGreen: false,
    checkAgain: async () => ({ result: "pass", output: "" }),
    addsAssertion: async () => true,
    async checkWith(fromMain) {
      checks.push(fromMain);
      const passes = judge(fromMain);
      return passes === null
        ? { result: "none", why: "crash" }
        : { result: passes ? "pass" : "fail", output: "", unlikeMain };
    },
  };
  return { ...made, checks };
}

const many = (count: number) => Array.from({ length: count }, (_, n) => `t${n}`);

test("a failure on main's code proves something only if main passes without the tests", async () => {
  const proofIfMain = async (passes: boolean | null) =>
    (await measureProof(subject({ added: ["new"] }, (main) => main.includes("new") && passes))).proof;
  expect(await Promise.all([true, false, null].map(proofIfMain))).toEqual(["fails-without", "unknown", "unknown"]);
});

test("main is checked again even if it is known to pass", async () => {
  const known = { ...subject({ added: ["new"] }, () => false), mainIsGreen: true };
  expect((await measureProof(known)).proof).toBe("unknown");
  const upgraded = { ...subject({ added: ["new"], unlikeMain: "packages" }, () => false), mainIsGreen: true };
  expect((await measureProof(upgraded)).proof).toBe("unknown");
});

test("a pass with the change's own packages says nothing about main", async () => {
  const upgraded = subject({ added: ["new"], unlikeMain: "packages" }, () => true);
  expect(await measureProof(upgraded)).toEqual({ proof: "unknown", why: "packages" });
});

test.each(many(16))("of sixteen edited files, %s is found to be the bent one", async (bent) => {
  const measured = await measureOldTests(subject({ old: many(16) }, (main) => !main.includes(bent)));
  expect(measured).toMatchObject({ result: "fail", broken: [bent], each: true });
});

test("where narrowing ends early, no single file is blamed", async () => {
  const all = subject({ old: many(40) }, () => false);
  expect(await measureOldTests(all)).toMatchObject({ broken: many(40), each: false });
  expect(all.checks).toHaveLength(9 + 5);
  const onlyTogether = subject({ old: many(2) }, (main) => main.length < 2);
  expect(await measureOldTests(onlyTogether)).toMatchObject({ broken: many(2), each: false });
  const crashing = subject({ old: many(2) }, (main) => (main.length < 2 ? null : false));
  expect(await measureOldTests(crashing)).toMatchObject({ broken: many(2), each: false });
});

test("a fixture that a new test needs is not broken, nor surely so beside a bent test", async () => {
  const needsFixture = (main: string[]) => !main.includes("fixture") || main.includes("new");
  expect(await measureOldTests(subject({ old: ["fixture"], added: ["new"] }, needsFixture))).toEqual({
    result: "pass",
  });
  const withBent = subject({ old: ["bent", "fixture"], added: ["new"] }, (m) => needsFixture(m) && !m.includes("bent"));
  expect(await measureOldTests(withBent)).toMatchObject({ broken: ["bent", "fixture"], each: false });
});

test("a check that needs the new test, and a crash, make no old test broken", async () => {
  const files = { old: ["old"], added: ["new"] };
  expect(await measureOldTests(subject(files, (main) => !main.includes("new")))).toEqual({ result: "pass" });
  expect(await measureOldTests(subject(files, () => null))).toEqual({ result: "none", why: "crash" });
});

test("no outage, whenever it begins and ends, makes an empty test count or a sound one broken", async () => {
  for (let from = 1; from < 12; from++) {
    for (let until = from; until < 20; until++) {
      const measured = (): Subject => {
        let runs = 0;
        const isUp = () => ++runs < from || runs > until;
        return {
          ...subject({ old: many(4) }, isUp),
          checkAgain: async () => ({ result: isUp() ? "pass" : "fail", output: "" }),
        };
      };
      expect((await measureProof(measured())).proof).not.toBe("fails-without");
      expect((await measureOldTests(measured())).result).not.toBe("fail");
    }
  }
});
