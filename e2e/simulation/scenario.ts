import * as fc from "fast-check";

const oneOf = (...values) => fc.constantFrom(...values);
const index = fc.nat(5);
const move = (weight, name, details = {}) => ({ weight, arbitrary: fc.record({ do: fc.constant(name), ...details }) });

/** `spa` is `builds` on a site that answers every path. */
const probe = oneOf("version", "version", "version", "command", "builds", "spa", "health", "health", "none");

const ORDER = {
  builds: oneOf(...Array(8).fill("well"), "broken", "bad", "key", "tested", "flaky", "tampers", "links", "rigs"),
  ridesAlong: oneOf(...Array(7).fill(false), true),
};

/** What the owner and the world can do at any time, also while Chief is at work. */
const ANY_TIME = [
  move(5, "commit", { what: oneOf("mine", "mine", "mine", "bad", "broken", "key", "key-then-delete") }),
  move(1, "mend"),
  move(1, "amend"),
  move(3, "squash", { ownWords: fc.boolean(), commits: oneOf(2, 3) }),
  move(1, "pull", { rebase: fc.boolean() }),
  move(2, "revert", { back: fc.nat(1) }),
  move(3, "mergeBranch", { index, squash: fc.boolean() }),
  move(2, "push", { force: fc.boolean() }),
  move(1, "pushFromClone"),
  move(2, "forcePushAway"),
  move(2, "hotfix", { pushed: fc.boolean() }),
  move(3, "deployByHand", { commits: fc.nat(3) }),
  move(2, "rollBackByHand"),
  move(4, "hold", { index }),
  move(1, "edit", { index }),
  move(2, "configure", { change: oneOf("probe", "rollback", "check", "push"), probe }),
  move(3, "unavailable", { requests: oneOf(1, 1, 2, 40) }),
  move(1, "breakProduction"),
  move(3, "finishBuilds"),
];

const BETWEEN_CYCLES = [
  move(20, "order", ORDER),
  move(2, "approve", { index }),
  move(1, "drop", { index }),
  move(3, "revertOrder", { index }),
  move(1, "run", { index }),
  move(9, "answer", { index, option: fc.constant("recommended") }),
  move(7, "answer", { index, option: index }),
  move(8, "troubledOrder", { deploy: oneOf("fails", "half", "slow", "nothing", "breaks") }),
  move(1, "wait", { hours: oneOf(1, 50) }),
];

const sometimes = (arbitrary, rarity) =>
  fc.oneof({ weight: rarity, arbitrary: fc.constant(null) }, { weight: 1, arbitrary });

const step = fc.record({
  move: fc.oneof(...BETWEEN_CYCLES, ...ANY_TIME),
  /** Whether Chief gets a cycle after it. */
  cycle: oneOf(false, true, true),
  /** Chief dies at this one of the cycle's git commands, jobs and requests. */
  kill: sometimes(fc.integer({ min: 1, max: 90 }), 5),
  during: sometimes(
    fc.record({
      at: oneOf("builder", "check", "reviewer", "release-reviewer", "setup", "deploy"),
      move: fc.oneof(...ANY_TIME),
    }),
    4,
  ),
});

const scenario = fc.record({
  ships: oneOf("deploy", "both", "both", "push"),
  probe,
  rollback: oneOf(true, true, false),
  /** Chief has shipped an order before the steps begin. */
  shippedBefore: oneOf(false, true, true),
  steps: fc.array(step, { minLength: 3, maxLength: 16, size: "max" }),
});

const drawn = async (arbitrary, seed) => (await fc.sample(fc.noBias(arbitrary), { seed, numRuns: 1 }))[0];

export async function scenarioOf(seed) {
  const { steps, ...setUp } = await drawn(scenario, seed);
  const isAmid = ({ move }, at) => move.do === "revert" && at % 2 === 1;
  return {
    ...setUp,
    steps: steps.map((each, at) => (isAmid(each, at) ? { ...each, move: { ...each.move, amid: true } } : each)),
  };
}

const ON_THE_FORGE = [
  move(3, "mergePull", { index }),
  move(2, "closePull", { index }),
  move(3, "pushToPull", { index }),
  move(1, "forgeDown", { requests: oneOf(1, 2, 40) }),
];

const pullRequests = fc.record({
  mergesBy: oneOf("squash", "squash", "merge", "fast-forward-only"),
  before: fc.array(
    sometimes(
      fc.record({
        move: fc.oneof(
          move(8, "troubledCi", { ci: oneOf("pending", "pending", "failure") }),
          move(3, "push", { force: fc.constant(false) }),
          ...ON_THE_FORGE,
        ),
        cycle: oneOf(false, true, true),
        kill: sometimes(fc.integer({ min: 1, max: 140 }), 2),
        during: sometimes(fc.record({ at: oneOf("builder", "check"), move: fc.oneof(...ON_THE_FORGE) }), 3),
      }),
      1,
    ),
    { minLength: 16, maxLength: 16 },
  ),
});

/** The same seed with `land: pr`, and moves on the forge between its steps. */
export async function pullScenarioOf(seed) {
  const { steps, ...setUp } = await scenarioOf(seed);
  const { mergesBy, before } = await drawn(pullRequests, seed);
  return { ...setUp, mergesBy, steps: steps.flatMap((each, at) => (before[at] ? [before[at], each] : each)) };
}

/** Each scenario that has one thing less: a step, from the last to the first, and then a kill or an interruption. */
export function simplerThan({ steps, ...setUp }) {
  const fewer = steps.map((_, index) => steps.toSpliced(index, 1)).reverse();
  const calmer = steps.flatMap((each, index) =>
    ["kill", "during"].flatMap((key) => (each.cycle && each[key] ? [steps.with(index, { ...each, [key]: null })] : [])),
  );
  return [...fewer, ...calmer].map((simpler) => ({ ...setUp, steps: simpler }));
}
