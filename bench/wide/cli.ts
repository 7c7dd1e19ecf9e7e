import { join } from "node:path";
import { chief, idOf } from "../chief";
import { timed } from "../measure";
import { runProgram, writeFiles } from "../site";
import type { WideHome } from "./home";
import { fileToImport, type Trials } from "./trials";

const READS = ["projects", "list", "list --all --json", "needs", "sweep", "log", "log --night", "dispatch"];

export function cliTrials(home: WideHome): Trials {
  const { site, project, landed } = home;
  const run = (...args: string[]) => runProgram(site, chief(...args));
  const time = (...args: string[]) => timed(() => run(...args));
  const ids = home.parked.map(idOf);
  const [one = ""] = ids;
  const markAll = (verdict: string) => () => time(verdict, ...ids).finally(() => run("reopen", ...ids));
  return {
    ...Object.fromEntries(READS.map((line) => [line, () => time(...line.split(" "))])),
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
    weigh: (round) => time("weigh", project, round % 2 ? "high" : "normal"),
    answer() {
      const open: { id: number; kind: string }[] = JSON.parse(run("needs", "--json"));
      return time("answer", String(open.findLast(({ kind }) => kind === "decision")?.id), "--text", "The second");
    },
  };
}
