import { chief, chiefWith, idOf } from "../chief";
import { atMost, type ResultRow, sideBySide, wholeNumber } from "../measure";
import { sampleOrders } from "../orders";
import { type Bench, runProgram } from "../site";

const [LONG, SHORT] = [1500, 150];

const SAY_TIME =
  'data:text/javascript,process.on("exit", () => console.log(process.cpuUsage().user + process.cpuUsage().system))';

/** Each order comes after the one before it, and the first is not approved. So a cycle starts nothing. */
export async function benchChain(bench: Bench): Promise<ResultRow[]> {
  const cycleWith = (count: number) => {
    const orders = sampleOrders(count, 1).map((order) => ({
      ...order,
      after: order.number > 1 ? order.number - 1 : undefined,
    }));
    const site = chiefWith(bench, orders);
    runProgram(site, chief("approve", ...orders.slice(1).map(idOf)));
    const [node = "", ...command] = chief("dispatch");
    return async () =>
      Number(
        runProgram(site, [node, "--import", SAY_TIME, ...command])
          .trim()
          .split("\n")
          .at(-1),
      ) / 1000;
  };
  const times = await sideBySide(bench.reps, cycleWith(LONG), cycleWith(SHORT));
  return [atMost(`Processor time of an idle cycle, a chain of ${wholeNumber(LONG)} orders`, `of ${SHORT}`, times, 10)];
}
