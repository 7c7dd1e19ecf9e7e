import { readFileSync } from "node:fs";
import { join } from "node:path";
import { and, desc, eq, isNotNull } from "drizzle-orm";
import { inboxNotes, jobs, releases, runs } from "@/db";
import { editConfig } from "@/lib/config";
import { demoEnv, demoRepoPath, PROJECTS } from "@/lib/demo";
import { openHome } from "@/lib/home";
import { importTasks, propose } from "@/lib/intake";
import { readTasks } from "@/lib/readers";
import { type Chief, openChief } from "@/lib/store";
import { HOUR } from "@/lib/text";
import { chief as cli } from "../chief";
import { orderFile, type SampleOrder, sampleOrders } from "../orders";
import { type Bench, type BenchHome, makeBenchHome, runProgram, writeFiles } from "../site";
import { addHistory, nameOfCopy } from "../year";

/** What a home of the usual size has beside the demo's own. */
const USUAL = { orders: 150, runs: 300, notes: 20, proposals: 10, todos: 15 };

export type WideHome = ReturnType<typeof wideHome>;

/** Keeps an approved order from starting while it is timed. */
const PARKED = { "not-before": "2999-01-01" };

/** Where orders run while they are timed: it deploys nothing and has no open question. */
export const RUNS_IN = "mcp-server";

function fieldsOf({ number }: SampleOrder, projects: number): object {
  const kinds = [
    { art: "decision" },
    { ...PARKED, every: "monday" },
    { ...PARKED, attach: "error.log" },
    { ...PARKED, ...(number > projects && { after: `order-${number - projects}` }) },
    { art: "dialog" },
  ];
  return kinds[number % 13] ?? PARKED;
}

/** Playing the demo's nights takes longer than all the trials, so each home is a copy of one demo. */
function copyOf(bench: Bench, demo: BenchHome): BenchHome {
  const { dir, env } = makeBenchHome(bench);
  runProgram(demo, ["cp", "-Rp", `${demo.dir}/.`, dir]);
  const site = { dir, env: demoEnv(dir, env) };
  const home = openHome(site.env);
  writeFiles(home.config, readFileSync(home.config, "utf8").replaceAll(demo.dir, dir));
  // The larger history spends the default.
  editConfig(home, [{ path: ["budget", "perDay"], value: 10_000 }]);
  return site;
}

/** The demo, grown to `scale` times the usual size, with something of each kind to ask for. */
export function wideHome(bench: Bench, demo: BenchHome, scale: number) {
  const site = copyOf(bench, demo);
  addHistory(site, { copies: scale, runs: USUAL.runs * scale, days: 42, withReleases: true });
  const projects = Array.from({ length: scale }, (_, copy) =>
    PROJECTS.map(({ name }) => nameOfCopy(name, copy)),
  ).flat();
  const orders = sampleOrders(USUAL.orders * scale).map((order, n) => ({
    ...order,
    project: projects[n % projects.length] ?? "",
  }));

  const chief = openChief(site.env, "cli");
  try {
    addOrders(chief, site, projects, orders);
    addInbox(chief, projects, scale);
    // The first cycle has the whole history to reconcile and write to the ledger.
    runProgram(site, cli("dispatch"));
    const parked = orders.filter((order) => fieldsOf(order, projects.length) === PARKED);
    return { site, scale, project: projects[0] ?? "", parked, ...samples(chief) };
  } finally {
    chief.sqlite.close();
  }
}

function addOrders(chief: Chief, { dir }: BenchHome, projects: string[], orders: SampleOrder[]): void {
  const todos = sampleOrders(USUAL.todos).map(({ title }) => `- [ ] ${title}, once more\n`);
  for (const project of projects) {
    writeFiles(join(dir, "error.log"), `${project} failed to answer\n`.repeat(2000));
    writeFiles(join(demoRepoPath(dir, project), "BACKLOG.md"), todos.join(""));
    const own = orders.filter((order) => order.project === project);
    const text = orderFile(own, (order) => fieldsOf(order, projects.length));
    importTasks(chief, project, { file: "orders.md", list: readTasks(text, "orders.md"), folder: dir });
  }
}

function addInbox(chief: Chief, projects: string[], scale: number): void {
  const notes = sampleOrders(USUAL.notes * scale).map(({ number, title, body }) => ({
    key: `mail-${number}`,
    sender: "you@example.com",
    subject: `${projects[number % projects.length]}: ${title}`,
    text: body,
    remarks: [],
    receivedAt: chief.now() - number * HOUR,
  }));
  chief.db.insert(inboxNotes).values(notes).run();
  for (const { number, title, body } of sampleOrders(USUAL.proposals * scale))
    propose(chief.home, { project: projects[number % projects.length] ?? "", title, body, origin: "a script" });
}

function samples({ db }: Chief) {
  const built = db
    .select()
    .from(runs)
    .innerJoin(jobs, eq(jobs.runId, runs.id))
    .where(and(isNotNull(runs.landed), eq(jobs.what, "builder")))
    .orderBy(runs.id)
    .get();
  const release = db.select().from(releases).orderBy(desc(releases.restedAt)).get();
  if (!built || !release) throw new Error("The demo has no landed run or no release.");
  const notes = db
    .select({ id: inboxNotes.id })
    .from(inboxNotes)
    .all()
    .map(({ id }) => id);
  return { notes, landed: built.runs, job: built.jobs.id, release: release.id };
}
