import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Run, runs } from "@/db";
import { demoRepoPath, PROJECTS } from "@/lib/demo";
import { type Chief, openChief } from "@/lib/store";
import { DAY } from "@/lib/text";
import type { BenchHome } from "./site";

export const COPIES = 10;
export const RUNS = 25_000;

const nameOf = (project: string, copy: number) => (copy ? `${project}-${copy}` : project);

/** Grows a demo to a year's history over 100 projects, by copying its repos and all the rows of its finished runs. */
export function addYear({ dir, env }: BenchHome): void {
  for (const { name } of PROJECTS) {
    for (let copy = 1; copy < COPIES; copy++) {
      const repo = demoRepoPath(dir, nameOf(name, copy));
      cpSync(demoRepoPath(dir, name), repo, { recursive: true });
      rmSync(join(repo, ".git/worktrees"), { recursive: true, force: true });
    }
  }
  const chief = openChief(env, "cli");
  const copyRun = runCopier(chief);
  chief.write(() => {
    const all = chief.db.select().from(runs).all();
    const done = all.filter(({ status }) => status === "done");
    const wanted = RUNS - all.length;
    for (let n = 0; n < wanted; n++) {
      const run = done[n % done.length];
      if (!run) throw new Error("The demo has no finished run to copy.");
      const age = Math.floor((chief.now() - (run.restedAt ?? 0)) / DAY);
      const daysAgo = Math.floor((365 * (wanted - 1 - n)) / wanted);
      copyRun(run, nameOf(run.project, Math.floor(n / done.length) % COPIES), n, (age - daysAgo) * DAY);
    }
  });
  chief.sqlite.close();
}

/** In prepared SQL, since Drizzle takes a minute to build this many statements. */
function runCopier({ sqlite }: Chief) {
  const copier = (table: string, where: string, changed: Record<string, string>) => {
    const columns = (sqlite.pragma(`table_info(${table})`) as { name: string }[]).map(({ name }) => name);
    const values = columns.map((name) => changed[name] ?? (/^at$|At$/.test(name) ? `${name} + @shift` : `"${name}"`));
    return sqlite.prepare(`insert into ${table} select ${values.join(", ")} from ${table} where ${where}`);
  };
  const owner = { project: "@project", orderId: "@orderId", runId: "@runId" };
  const statements = [
    copier("orders", "id = @oldOrder", { ...owner, seq: "null", id: "@orderId", slug: "@slug" }),
    copier("runs", "id = @oldRun", { ...owner, id: "@runId" }),
    copier("steps", "runId = @oldRun", { ...owner, id: "null" }),
    copier("jobs", "runId = @oldRun", { ...owner, seq: "null", id: "id || '-' || @slug", stepId: "null" }),
    copier("events", "orderId = @oldOrder", {
      ...owner,
      id: "null",
      data: "json_replace(data, '$.run', cast(@runId as integer))",
    }),
  ];
  const nextRun = sqlite.prepare("select max(id) + 1 from runs").pluck();

  return (run: Run, project: string, n: number, shift: number) => {
    const slug = `${run.orderId.slice(run.project.length + 1)}-${n}`;
    const copy = { project, slug, orderId: `${project}/${slug}`, runId: nextRun.get(), shift };
    for (const statement of statements) statement.run({ ...copy, oldOrder: run.orderId, oldRun: run.id });
  };
}
