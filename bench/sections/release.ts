import { join } from "node:path";
import { chief, chiefWith, INSTANT_AGENT, idOf, requireAllDone } from "../chief";
import { atMost, type ResultRow, sideBySide, timed } from "../measure";
import { sampleOrders } from "../orders";
import { type Bench, runProgram } from "../site";

const ORDERS = 10;

const SHIPPING = {
  push: true,
  deploy: 'echo "$CHIEF_COMMIT" > ~/live',
  accept: [{ file: "~/live", contains: "{commit}" }],
};

const PUBLISH = `
  git init -q --bare ~/origin.git
  git remote add origin ~/origin.git
  git push -qu origin main
  git rev-parse main > ~/live`;

/** Both sides have a remote, which landing fetches. */
export async function benchRelease(bench: Bench): Promise<ResultRow[]> {
  const orders = sampleOrders(ORDERS, 1);
  const night = (settings: object) => async () => {
    const site = chiefWith(bench, orders, INSTANT_AGENT, () => settings);
    runProgram({ ...site, dir: join(site.dir, "code", orders[0]?.project ?? "") }, ["sh", "-ec", PUBLISH]);
    runProgram(site, chief("approve", ...orders.map(idOf)));
    const time = await timed(() => runProgram(site, chief("dispatch", "--drain")));
    requireAllDone(site);
    return time / ORDERS;
  };
  return [
    atMost("Dispatch, per order that ships", "without", await sideBySide(bench.reps, night(SHIPPING), night({})), 2),
  ];
}
