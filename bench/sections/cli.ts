import { backlog, backlogWith } from "../backlog";
import { chief, chiefWith } from "../chief";
import { fasterThanBacklog, type ResultRow, sideBySide, timed, wholeNumber } from "../measure";
import { sampleOrders } from "../orders";
import { type Bench, type BenchHome, runProgram } from "../site";

const TARGETS = [
  { count: 150, add: 2, list: 1.5 },
  { count: 5000, add: 15, list: 10 },
];

export async function benchCli(bench: Bench): Promise<ResultRow[]> {
  const rows: ResultRow[] = [];
  for (const { count, ...target } of TARGETS) {
    const orders = sampleOrders(count);
    const ours = chiefWith(bench, orders);
    const theirs = backlogWith(bench, orders);
    const listing = (site: BenchHome, command: string[]) => () =>
      timed(() => {
        if (runProgram(site, command).split("\n").length < count)
          throw new Error(`${command.join(" ")} left orders out.`);
      });
    const list = await sideBySide(
      bench.reps,
      listing(ours, chief("list")),
      listing(theirs, backlog("task", "list", "--plain")),
    );
    const add = await sideBySide(
      bench.reps,
      (round) =>
        timed(() => runProgram(ours, chief("add", `New ${round}`, "--project", "project-0", "--body", "Soon."))),
      (round) =>
        timed(() => runProgram(theirs, backlog("task", "create", `New ${round}`, "-l", "project-0", "-d", "Soon."))),
    );
    rows.push(
      fasterThanBacklog(`CLI add, ${wholeNumber(count)} orders`, add, target.add),
      fasterThanBacklog(`CLI list, ${wholeNumber(count)} orders`, list, target.list),
    );
  }
  return rows;
}
