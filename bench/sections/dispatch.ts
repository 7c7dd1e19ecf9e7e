import { chief, chiefWith, INSTANT_AGENT, idOf, requireAllDone } from "../chief";
import { atMost, type ResultRow, sideBySide, timed } from "../measure";
import { sampleOrders } from "../orders";
import { type Bench, makeBenchHome, makeBenchRepo, runProgram } from "../site";

const ORDERS = 20;

/** The least that lands one change from a worktree of its own. */
const BARE_GIT = `
  for n in $(seq ${ORDERS}); do
    git worktree add -q -b "order-$n" ../work main
    echo work > "../work/run-$n.txt"
    git -C ../work add .
    git -C ../work commit -qm "Order $n"
    git merge -q --ff-only "order-$n"
    git worktree remove ../work
    git branch -qd "order-$n"
  done`;

/** All orders are in one project, so that none runs beside another. */
export async function benchDispatch(bench: Bench): Promise<ResultRow[]> {
  const orders = sampleOrders(ORDERS, 1);
  const throughChief = async () => {
    const site = chiefWith(bench, orders, INSTANT_AGENT);
    runProgram(site, chief("approve", ...orders.map(idOf)));
    const time = await timed(() => runProgram(site, chief("dispatch", "--drain")));
    requireAllDone(site);
    return time / ORDERS;
  };
  const byHand = async () => {
    const repo = makeBenchRepo(makeBenchHome(bench), "repo");
    return (await timed(() => runProgram(repo, ["sh", "-ec", BARE_GIT]))) / ORDERS;
  };
  return [atMost("Dispatch, per order", "bare git", await sideBySide(bench.reps, throughChief, byHand), 5)];
}
