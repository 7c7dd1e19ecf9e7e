import { basename, join } from "node:path";
import { openChief } from "@/lib/store";
import { chief, idOf } from "../chief";
import { timed } from "../measure";
import { type BenchHome, runProgram, writeFiles } from "../site";
import { RUNS_IN, type WideHome } from "./home";
import { fileToImport, type Trials } from "./trials";

const LINES = [
  ...["projects", "list", "list --all --json", "needs", "sweep", "log", "log --night", "dispatch", "pair"],
  ...["pair --list", "connect claude --dry-run"],
];

export function cliTrials(home: WideHome): Trials {
  const { site, project, landed } = home;
  const run = (...args: string[]) => runProgram(site, chief(...args));
  const time = (...args: string[]) => timed(() => run(...args));
  const ids = home.parked.map(idOf);
  const [one = ""] = ids;
  const markAll = (line: string) => () => time(...line.split(" "), ...ids).finally(() => run("reopen", ...ids));
  /** Times a command on a new dialog order, and then drops that. */
  const onNew = (name: string, trial: (id: string) => Promise<number>) => (round: number) => {
    const slug = `${name}-${round}`;
    writeFiles(join(site.dir, "one.md"), `## ORDER ${slug}\ntitle: Try ${slug}\nart: dialog\n\nWrite it down.\n`);
    run("import", "one.md", "--project", RUNS_IN);
    const id = `${RUNS_IN}/${slug}`;
    return trial(id).finally(() => JSON.parse(run("show", id, "--json")).state === "done" || run("drop", id));
  };
  const workOn = (id: string) => writeFiles(join(run("work", id).trim(), `${basename(id)}.md`), `${id}\n`);
  const afterRun = (id: string, ...args: string[]) => {
    run("run", id);
    return time(...args);
  };
  return {
    ...Object.fromEntries(LINES.map((line) => [line, () => time(...line.split(" "))])),
    show: () => time("show", landed.orderId),
    "add --attach": (round) => time("add", `Read log ${round}`, "--project", project, "--attach", "error.log"),
    "add --all-projects": (round) => time("add", `Update the licence, ${round}`, "--all-projects"),
    import(round) {
      writeFiles(join(site.dir, "more.md"), fileToImport(home, round));
      return time("import", "more.md", "--project", project);
    },
    "import --all-projects"(round) {
      writeFiles(join(site.dir, "chores.md"), `- [ ] Update the readme, ${round}\n`);
      return time("import", "chores.md", "--all-projects");
    },
    set: (round) => time("set", one, "--body", `Version ${round}`),
    "approve, most of the queue": markAll("approve"),
    "refine --tonight, most of the queue": markAll("refine --tonight"),
    refine: onNew("refine", (id) => time("refine", id)),
    run: onNew("run", (id) => time("run", id)),
    note: onNew("note", (id) => afterRun(id, "note", id, "Say it more briefly.")),
    stop: onNew("stop", (id) => afterRun(id, "stop", id)),
    revert: onNew("revert", (id) => {
      workOn(id);
      run("submit", id);
      return time("revert", id);
    }),
    work: onNew("work", (id) => time("work", id)),
    submit: onNew("submit", (id) => {
      workOn(id);
      return time("submit", id);
    }),
    "pause and resume": async () => (await time("pause")) + (await time("resume")),
    weigh: (round) => time("weigh", project, round % 2 ? "high" : "normal"),
    answer() {
      const open: { id: number; kind: string }[] = JSON.parse(run("needs", "--json"));
      return time("answer", String(open.findLast(({ kind }) => kind === "decision")?.id), "--text", "The second");
    },
    restore: (round) => time("restore", backUp(site, round)).finally(() => run("resume")),
  };
}

/** Without a dispatcher, the doctor finds a fault. */
export function servedCliTrials({ site }: WideHome): Trials {
  return { doctor: () => timed(() => runProgram(site, chief("doctor"))) };
}

/** Chief's own backup of the day was made before the home grew. */
function backUp({ dir, env }: BenchHome, round: number): string {
  const file = join(dir, `backup-${round}.db`);
  const { sqlite } = openChief(env, "cli");
  sqlite.prepare("vacuum into ?").run(file);
  sqlite.close();
  return file;
}
