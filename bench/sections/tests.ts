import type { TestProof, TestResults } from "@/lib/types";
import { chief, chiefWith, idOf, requireAllDone } from "../chief";
import { atMost, type ResultRow, sideBySide, timed } from "../measure";
import { sampleOrders } from "../orders";
import { type Bench, runProgram } from "../site";

const ORDERS = 10;

const CHECK = 'for file in */run-*.sh; do [ ! -e "$file" ] || . "./$file" || exit; done';

/** Adds a file, and in `folder` a script that fails without it. */
const agentFor = (folder: string) => `
  if [ "$CHIEF_ROLE" = builder ]; then
    echo work > "run-$CHIEF_RUN.txt"
    mkdir -p ${folder}; echo "test -e run-$CHIEF_RUN.txt" > "${folder}/run-$CHIEF_RUN.sh"
    result='{"status":"done"}'
  else result='{"verdict":"pass"}'; fi
  echo "$result" > "$CHIEF_RESULT"`;

/** The same change and the same check on both sides. Only the folder's name makes the script a test. */
export async function benchTests(bench: Bench): Promise<ResultRow[]> {
  const orders = sampleOrders(ORDERS, 1);
  const withScriptsIn = (folder: string, proof: TestProof) => async () => {
    const site = chiefWith(bench, orders, { type: "command", command: ["sh", "-c", agentFor(folder)] }, () => ({
      check: CHECK,
    }));
    runProgram(site, chief("approve", ...orders.map(idOf)));
    const time = await timed(() => runProgram(site, chief("dispatch", "--drain")));
    requireAllDone(site);
    const log: { tests: TestResults | null }[] = JSON.parse(runProgram(site, chief("log", "--json")));
    if (log.some(({ tests }) => tests?.proof !== proof)) throw new Error(`Not every order came out as ${proof}.`);
    return time / ORDERS;
  };
  const times = await sideBySide(
    bench.reps,
    withScriptsIn("tests", "fails-without"),
    withScriptsIn("scripts", "no-tests"),
  );
  return [atMost("Dispatch, per order with a test", "without", times, 2)];
}
