import { parseArgs } from "node:util";
import { play } from "./play";
import { pullScenarioOf, scenarioOf, simplerThan } from "./scenario";

// scripts/simulate.js bundles this and gives it the seeds. It prints a line for each that fails, and its tally as JSON.

const flag = { type: "boolean" };
const { values, positionals } = parseArgs({
  options: { shrink: flag, trace: flag, pr: flag, together: flag },
  allowPositionals: true,
});
const tally = { seeds: 0, moves: 0, cycles: 0, kills: 0, failed: [] };

/** Leaves out one thing at a time, for as long as the same rule is broken. */
async function shrink(scenario, rule) {
  let smallest = scenario;
  for (let at = 0, next = simplerThan(smallest)[0]; next; next = simplerThan(smallest)[at]) {
    const error = await play(next, { ...tally }).catch((thrown) => thrown);
    if (error && error.rule === rule) smallest = next;
    else at++;
  }
  return smallest;
}

for (const seed of positionals.map(Number)) {
  const scenario = { ...(await (values.pr ? pullScenarioOf : scenarioOf)(seed)), atOnce: values.together ? 3 : 1 };
  const error = await play(scenario, tally, values.trace ? console.error : null).catch((thrown) => thrown);
  tally.seeds++;
  if (!error) continue;
  tally.failed.push(seed);
  console.error(`Seed ${seed}: ${error.rule ? error.message : error.stack.split("\n").slice(0, 2).join("")}`);
  if (!values.shrink) continue;
  console.error("It shrinks to this:");
  await play(await shrink(scenario, error.rule), { ...tally }, console.error).catch(({ message }) =>
    console.error(message),
  );
}
console.log(JSON.stringify(tally));
