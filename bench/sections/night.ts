import { chief, chiefWith, idOf, requireAllDone } from "../chief";
import { atMost, median, type ResultRow, timed } from "../measure";
import { sampleOrders } from "../orders";
import { type Bench, runProgram } from "../site";

const SCRIPT = `
  if [ "$CHIEF_ROLE" = builder ]; then sleep 5; echo work > "run-$CHIEF_RUN.txt"; result='{"status":"done"}'
  else sleep 1.5; result='{"verdict":"pass"}'; fi
  echo "$result" > "$CHIEF_RESULT"`;

const SETTINGS = {
  perProject: 3,
  check: "sleep 0.5",
  deploy: 'sleep 1; echo "$CHIEF_COMMIT" > "$HOME/live-$CHIEF_PROJECT"',
};

const [ORDERS, IN_ONE_PROJECT, SLOTS, MS_AN_ORDER] = [12, 10, 3, 8000];
const MOST_REPS = 3;

export async function benchNight(bench: Bench): Promise<ResultRow[]> {
  const orders = sampleOrders(ORDERS).map((order, index) => ({
    ...order,
    project: `project-${Math.max(0, index + 1 - IN_ONE_PROJECT)}`,
  }));
  const times: number[] = [];
  while (times.length < Math.min(bench.reps, MOST_REPS)) {
    const site = chiefWith(bench, orders, { type: "command", command: ["sh", "-c", SCRIPT] }, (project) => ({
      ...SETTINGS,
      accept: [{ file: `~/live-${project}`, contains: "{commit}" }],
    }));
    const first = 'for repo in code/*; do git -C "$repo" rev-parse main > "live-$(basename "$repo")"; done';
    runProgram(site, ["sh", "-ec", first]);
    runProgram(site, chief("approve", ...orders.map(idOf)));
    times.push(await timed(() => runProgram(site, chief("dispatch", "--drain"))));
    requireAllDone(site);
  }
  const limit = (ORDERS * MS_AN_ORDER) / SLOTS;
  return [atMost("A night of 12 orders, 10 in one project", "its work over 3 slots", [median(times), limit], 1.25)];
}
