import { join } from "node:path";
import { stringify } from "yaml";
import { chiefBin } from "@/lib/home";
import { orderFile, type SampleOrder } from "./orders";
import { type Bench, type BenchHome, makeBenchHome, makeBenchRepo, runProgram, writeFiles } from "./site";

export const chief = (...args: string[]) => [process.execPath, chiefBin(), ...args];

export const START = chief("start", "--port", "0", "--no-open");

export const idOf = ({ project, number }: SampleOrder) => `${project}/order-${number}`;

const INSTANT_SCRIPT = `
  if [ "$CHIEF_ROLE" = builder ]; then echo work > "run-$CHIEF_RUN.txt"; result='{"status":"done"}'
  else result='{"verdict":"pass"}'; fi
  echo "$result" > "$CHIEF_RESULT"`;

export const INSTANT_AGENT = { type: "command", command: ["sh", "-c", INSTANT_SCRIPT] };

/** A home with these orders, autonomous and not approved. `agent` builds and reviews them, and nothing is confined. */
export function chiefWith(
  bench: Bench,
  orders: SampleOrder[],
  agent?: object,
  settings: (project: string) => object = () => ({}),
): BenchHome {
  const site = makeBenchHome(bench);
  const projects = [...new Set(orders.map(({ project }) => project))];
  const config = {
    roots: ["~/code"],
    notify: { channels: [] },
    projects: Object.fromEntries(projects.map((name) => [name, { check: "true", sandbox: false, ...settings(name) }])),
    ...(agent && { builder: "bench", reviewer: "bench", agents: { bench: { ...agent, sandbox: false } } }),
  };
  writeFiles(join(site.dir, ".chief/config.yaml"), stringify(config));
  for (const name of projects) makeBenchRepo(site, `code/${name}`);
  for (const name of projects) {
    writeFiles(join(site.dir, "orders.md"), orderFile(orders.filter(({ project }) => project === name)));
    runProgram(site, chief("import", "orders.md", "--project", name));
  }
  runProgram(site, chief("projects"));
  return site;
}

export function requireAllDone(site: BenchHome): void {
  const left: { id: string; next: string }[] = JSON.parse(runProgram(site, chief("list", "--json")));
  if (left[0]) throw new Error(`${left[0].id} did not finish: ${left[0].next}`);
}
