import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Run, runs } from "@/db";
import { demoEnv, demoRepoPath, PROJECTS, seedDemo } from "@/lib/demo";
import { type Chief, openChief } from "@/lib/store";
import { DAY } from "@/lib/text";
import { chief as cli } from "./chief";
import { type Bench, type BenchHome, makeBenchHome, runProgram } from "./site";

export interface History {
  /** Of each of the demo's projects, itself included. */
  copies: number;
  runs: number;
  days: number;
  /** Each copy of a run also gets copies of its releases, deploys and answered questions. */
  withReleases?: boolean;
}

export const YEAR: History = { copies: 10, runs: 25_000, days: 365 };

export const nameOfCopy = (project: string, copy: number) => (copy ? `${project}-${copy}` : project);

/** A fresh demo, with its few nights played. */
export async function stagedDemo(bench: Bench): Promise<BenchHome> {
  const { dir, env } = makeBenchHome(bench);
  const site = { dir, env: demoEnv(dir, env) };
  // The migrations lie beside the CLI's bundle and not beside this one, so the CLI makes the database.
  runProgram(site, cli("list"));
  await seedDemo(dir, site.env, Date.now(), { signal: bench.signal, warn: () => {} });
  return site;
}

/** Grows a demo to a longer history over more projects, by copying its repos and all the rows of its finished runs. */
export function addHistory({ dir, env }: BenchHome, history: History): void {
  for (const { name } of PROJECTS) {
    for (let copy = 1; copy < history.copies; copy++) {
      const repo = demoRepoPath(dir, nameOfCopy(name, copy));
      cpSync(demoRepoPath(dir, name), repo, { recursive: true });
      rmSync(join(repo, ".git/worktrees"), { recursive: true, force: true });
    }
  }
  const chief = openChief(env, "cli");
  const copyRun = runCopier(chief, history);
  chief.write(() => {
    const all = chief.db.select().from(runs).all();
    const done = all.filter(({ status }) => status === "done");
    const wanted = history.runs - all.length;
    for (let n = 0; n < wanted; n++) {
      const run = done[n % done.length];
      if (!run) throw new Error("The demo has no finished run to copy.");
      const age = Math.floor((chief.now() - (run.restedAt ?? 0)) / DAY);
      const daysAgo = Math.floor((history.days * (wanted - 1 - n)) / wanted);
      copyRun(run, nameOfCopy(run.project, Math.floor(n / done.length) % history.copies), n, (age - daysAgo) * DAY);
    }
  });
  chief.sqlite.close();
}

/** In prepared SQL, since Drizzle takes a minute to build this many statements. */
function runCopier({ sqlite }: Chief, { withReleases }: History) {
  const copier = (table: string, where: string, changed: Record<string, string>) => {
    const columns = (sqlite.pragma(`table_info(${table})`) as { name: string }[]).map(({ name }) => name);
    const values = columns.map((name) => changed[name] ?? (/^at$|At$/.test(name) ? `${name} + @shift` : `"${name}"`));
    return sqlite.prepare(`insert into ${table} select ${values.join(", ")} from ${table} where ${where}`);
  };
  const owner = { project: "@project", orderId: "@orderId", runId: "@runId" };
  // A copied release or question takes the id of its run, past those that the demo has.
  const own = "@runId + 1000";
  const releaseId = `iif(releaseId is null, null, ${own})`;
  const lastRelease = "(select max(id) from releases where runId = @oldRun)";
  const answered = `(select max(id) from questions join question_orders on questionId = id
    where orderId = @oldOrder and closedAt is not null)`;
  const statements = [
    copier("orders", "id = @oldOrder", { ...owner, seq: "null", id: "@orderId", slug: "@slug" }),
    copier("runs", "id = @oldRun", { ...owner, id: "@runId" }),
    copier("steps", "runId = @oldRun", { ...owner, id: "null", ...(withReleases && { releaseId }) }),
    copier("jobs", "runId = @oldRun", { ...owner, seq: "null", id: "id || '-' || @slug", stepId: "null" }),
    copier("events", "orderId = @oldOrder", {
      ...owner,
      id: "null",
      data: "json_replace(data, '$.run', cast(@runId as integer))",
    }),
  ];
  if (withReleases)
    statements.push(
      copier("releases", `id = ${lastRelease}`, { ...owner, id: own }),
      copier("release_runs", `runId = @oldRun and releaseId = ${lastRelease}`, { ...owner, releaseId }),
      copier("deploys", "runId = @oldRun", { ...owner, id: "null", stepId: "null", releaseId }),
      copier("questions", `id = ${answered}`, { ...owner, id: own }),
      copier("question_orders", `orderId = @oldOrder and questionId = ${answered}`, { ...owner, questionId: own }),
    );
  const nextRun = sqlite.prepare("select max(id) + 1 from runs").pluck();

  return (run: Run, project: string, n: number, shift: number) => {
    const slug = `${run.orderId.slice(run.project.length + 1)}-${n}`;
    const copy = { project, slug, orderId: `${project}/${slug}`, runId: nextRun.get(), shift };
    for (const statement of statements) statement.run({ ...copy, oldOrder: run.orderId, oldRun: run.id });
  };
}
