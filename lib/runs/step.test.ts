import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FLOWS } from "@/lib/runner/flows";
import { questionFor } from "@/lib/runner/questions/stop";
import { RELEASE_FLOW } from "@/lib/runner/release/flow";
import { readJournal } from "./progress";
import { nextStep } from "./step";

const ALL = { ...FLOWS, release: RELEASE_FLOW };
const LIMITS = { rounds: 3, deadlineMs: 7_200_000 };
const JUDGES = ["plan-check", "plan-review", "check", "test-review", "review"];
const AGENTS = ["plan", "plan-review", "build", "test-review", "review", "release-review"];

/**
 * Plays a run against a world that the dice decide: stages pass, fail, crash and are interrupted, main moves, and the
 * owner picks any option and adds commits. `check` sees each step before it is taken.
 */
function play(flowName, dice, check) {
  const { stages: flow, catalog } = ALL[flowName];
  const journal = [];
  let head = { commit: "c0", patch: "" };
  let serial = 0;
  const roll = (sides) => (dice[serial++] ?? 0) % sides;
  const note = (stage, outcome) =>
    journal.push({ id: journal.length + 1, stage, outcome, head, workedMs: roll(40) === 39 ? 3_000_000 : 10 });
  const change = (patch = `p${serial}`) => {
    head = { commit: `c${serial++}`, patch };
  };
  const gate = (stage) => ({
    kind: "ask",
    question: {
      kind: "final-approval",
      options: [
        { effect: { do: "pass", stages: [stage], head } },
        { effect: { do: "revise", to: stage === "plan-gate" ? "plan" : "build" } },
      ],
    },
  });

  const outcomeOf = (stage) => {
    const luck = roll(20);
    if (stage === "build" && luck !== 12) change(luck === 13 ? "" : undefined);
    if (luck === 19) return null;
    if (stage === "rollback")
      return {
        kind: "ask",
        question: { kind: "deploy-failed", options: [{ effect: { do: "retry", from: "look" } }] },
      };
    if (luck >= 17)
      return {
        kind: "crash",
        cause: "exit 1",
        detail: "",
        by: AGENTS.includes(stage) ? { agent: "a", role: "builder" } : undefined,
      };
    if (luck < 11) return { kind: "pass" };
    if (JUDGES.includes(stage)) return { kind: "fail", feedback: "no" };
    if (stage.endsWith("gate")) return gate(stage);
    if (flowName === "release" && (stage === "deploy" || stage === "accept")) return { kind: "broken", summary: "" };
    if (stage !== "land") return { kind: "pass" };
    change(luck < 14 ? head.patch : undefined);
    return { kind: "again", summary: "rebased" };
  };

  for (let turn = 0; turn < 2000; turn++) {
    const step = nextStep(flow, readJournal(flow, journal), head, LIMITS);
    check(step, journal, head);
    if (step.do === "finish") return true;
    if (step.do === "stage") note(step.stage.name, outcomeOf(step.stage.name));
    else {
      const stage = journal.at(-1).stage;
      const question = questionFor(
        { id: 1, orderId: "shop/a", project: "shop", flow, stage, head },
        step.stop,
        LIMITS,
        catalog,
      );
      const rulings = question.options
        .map((option) => option.effect)
        .filter((effect) => ["retry", "pass", "revise"].includes(effect.do));
      expect(rulings, "every stop has a way on").not.toEqual([]);
      if (roll(8) === 7 && !journal.some((entry) => entry.stage === "land" && entry.outcome?.kind === "pass")) change();
      note(stage, { kind: "ruling", ruling: rulings[roll(rulings.length)], answers: question.kind, text: null });
    }
  }
  return false;
}

async function forAnyRun(check, flows = Object.keys(FLOWS)) {
  const dice = fc.array(fc.nat(999), { minLength: 300, maxLength: 300 });
  const property = fc.property(fc.constantFrom(...flows), fc.noBias(dice), (flow, rolls) => {
    // Once the dice run out everything passes, so every run must come to its end.
    expect(play(flow, rolls, (step, journal, head) => check(step, journal, head, flow))).toBe(true);
  });
  await fc.assert(property, { seed: 2027, numRuns: 200 });
}

const is = (step, stage) => step.do === "stage" && step.stage.name === stage;
const passed = (entry, stage) => entry.stage === stage && entry.outcome?.kind === "pass";
const ruledPast = (entry, stage) => entry.outcome?.ruling?.stages?.includes(stage);
const sinceRuling = (journal) => journal.slice(journal.findLastIndex((entry) => entry.outcome?.kind === "ruling") + 1);

test("only a commit that passed its check lands, and only a change that a review or the owner passed", async () => {
  await forAnyRun((step, journal, head) => {
    if (!is(step, "land")) return;
    expect(head.patch).not.toBe("");
    const lastCheck = journal.findLast(
      (entry) => entry.stage === "check" && ["pass", "fail"].includes(entry.outcome?.kind),
    );
    expect([lastCheck.outcome.kind, lastCheck.head.commit]).toEqual(["pass", head.commit]);
    for (const stage of ["review", "final-gate"]) {
      const word = journal.findLast(
        (entry) => ruledPast(entry, stage) || (entry.stage === stage && ["pass", "fail"].includes(entry.outcome?.kind)),
      );
      expect([word.outcome.kind === "fail", (word.outcome.ruling?.head ?? word.head).patch]).toEqual([
        false,
        head.patch,
      ]);
    }
  });
});

test("nothing is built before gate one, and nothing is built or landed again once it is on main", async () => {
  await forAnyRun((step, journal, _, flow) => {
    if (is(step, "build") && flow === "planned") {
      const sincePlan = journal.slice(journal.findLastIndex((entry) => passed(entry, "plan")));
      expect(sincePlan.some((entry) => passed(entry, "plan-gate") || ruledPast(entry, "plan-gate"))).toBe(true);
    }
    if (step.do === "stage" && journal.some((entry) => passed(entry, "land"))) {
      expect(step.stage.name).toBe("accept");
    }
  });
});

test.each([
  ["quick", ["land", "accept"]],
  ["planned", ["land", "accept"]],
  ["release", ["look", "release-check", "scan", "release-review", "owner-steps", "push", "deploy", "accept"]],
])("%s ends only after these have passed, in this order: %j", async (flow, stages) => {
  await forAnyRun(
    (step, journal) => {
      if (step.do !== "finish") return;
      const order = stages.map((stage) => journal.findLastIndex((entry) => passed(entry, stage)));
      expect(order[0]).toBeGreaterThanOrEqual(0);
      expect(order).toEqual(order.toSorted((a, b) => a - b));
      expect(passed(journal.at(-1), "accept")).toBe(true);
    },
    [flow],
  );
});

test("a broken release is rolled back and asked about, and never deployed again unasked", async () => {
  await forAnyRun(
    (step, journal) => {
      if (sinceRuling(journal).some((entry) => entry.outcome?.kind === "broken"))
        expect(is(step, "rollback") || step.do === "ask").toBe(true);
    },
    ["release"],
  );
});

test("a crash is retried once at its own stage, and is never a pass or an objection", async () => {
  await forAnyRun((step, journal) => {
    const [before, last] = [journal.at(-2), journal.at(-1)];
    if (last?.outcome?.kind !== "crash" || last.stage === "rollback") return;
    if (step.do === "ask") expect(["crash", "deadline", "no-change"]).toContain(step.stop.why);
    else expect([step.stage.name, before?.outcome?.kind === "crash"]).toEqual([last.stage, false]);
  });
});

test("between two rulings of the owner, failures and working time are bounded", async () => {
  await forAnyRun((step, journal, _, flow) => {
    for (const { name: stage, rounds = LIMITS.rounds } of FLOWS[flow].stages) {
      expect(
        sinceRuling(journal).filter((entry) => entry.stage === stage && entry.outcome?.kind === "fail").length,
      ).toBeLessThanOrEqual(rounds);
    }
    // A measurement has a time limit of its own, and does not count against the run's.
    const counts = ({ stage }) => FLOWS[flow].catalog.get(stage).kind !== "measure";
    const worked = sinceRuling(journal).reduce((sum, entry) => sum + (counts(entry) ? entry.workedMs : 0), 0);
    if (is(step, "build") || is(step, "review")) expect(worked).toBeLessThan(LIMITS.deadlineMs);
  });
});
