import { backlog, backlogWith } from "../backlog";
import { chief, chiefWith } from "../chief";
import { fasterThanBacklog, type Row, sideBySide, timed, whole } from "../measure";
import { sampleOrders } from "../orders";
import { type Bench, run, type Site } from "../site";

const TARGETS = [
  { count: 150, add: 2, list: 1.5 },
  { count: 5000, add: 15, list: 6 },
];

export async function cli(bench: Bench): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { count, ...target } of TARGETS) {
    const orders = sampleOrders(count);
    const ours = chiefWith(bench, orders);
    const theirs = backlogWith(bench, orders);
    const listing = (site: Site, command: string[]) => () =>
      timed(() => {
        if (run(site, command).split("\n").length < count) throw new Error(`${command.join(" ")} left orders out.`);
      });
    const list = await sideBySide(
      bench.reps,
      listing(ours, chief("list")),
      listing(theirs, backlog("task", "list", "--plain")),
    );
    const add = await sideBySide(
      bench.reps,
      (round) => timed(() => run(ours, chief("add", `New ${round}`, "--project", "project-0", "--body", "Soon."))),
      (round) => timed(() => run(theirs, backlog("task", "create", `New ${round}`, "-l", "project-0", "-d", "Soon."))),
    );
    rows.push(
      fasterThanBacklog(`CLI add, ${whole(count)} orders`, add, target.add),
      fasterThanBacklog(`CLI list, ${whole(count)} orders`, list, target.list),
    );
  }
  return rows;
}
