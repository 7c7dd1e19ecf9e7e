import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { installRoot } from "@/lib/home";
import { withoutNpm } from "@/lib/launch";
import type { SampleOrder } from "./orders";
import {
  type Bench,
  type BenchHome,
  makeBenchHome,
  makeBenchRepo,
  runProgram,
  type Server,
  serve,
  writeFiles,
} from "./site";

export const BACKLOG_VERSION = "1.52.0";

const CACHE = join(installRoot(), ".cache", `backlog.md-${BACKLOG_VERSION}`);
const CLI = join(CACHE, "node_modules/backlog.md/cli.js");

/** The `backlog` command as npm installs it. */
export const backlog = (...args: string[]) => [process.execPath, CLI, ...args];

function fetchBacklog(): void {
  if (existsSync(CLI)) return;
  mkdirSync(CACHE, { recursive: true });
  const flags = ["--prefix", CACHE, "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags, `backlog.md@${BACKLOG_VERSION}`], {
    cwd: CACHE,
    env: withoutNpm(process.env) as NodeJS.ProcessEnv,
    stdio: ["ignore", 2, 2],
  });
}

/** A repo with Backlog.md's default settings, and these orders as committed tasks with their project as a label. */
export function backlogWith(bench: Bench, orders: SampleOrder[]): BenchHome {
  fetchBacklog();
  const repo = makeBenchRepo(makeBenchHome(bench), "tasks");
  runProgram(repo, backlog("init", "Bench", "--defaults", "--integration-mode", "none"));
  for (const order of orders) {
    const name = `task-${order.number} - ${order.title.replace(/\W+/g, "-")}.md`;
    writeFiles(join(repo.dir, "backlog/tasks", name), taskFile(order));
  }
  runProgram(repo, ["sh", "-ec", "git add .; git commit -qm 'Add tasks'"]);
  return repo;
}

/** As `backlog task create` writes it, which would take hours for 5,000. */
function taskFile({ number, title, project, prio, body }: SampleOrder): string {
  return `---
id: TASK-${number}
title: '${title}'
status: To Do
assignee: []
created_date: '${new Date().toISOString().slice(0, 16).replace("T", " ")}'
labels:
  - ${project}
dependencies: []
priority: ${prio}
ordinal: ${number * 1000}
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
${body}
<!-- SECTION:DESCRIPTION:END -->
`;
}

export async function serveBacklog(bench: Bench, repo: BenchHome): Promise<Server> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return serve(bench, repo, backlog("browser", "--no-open", "--non-interactive", "--port", String(port)));
}
