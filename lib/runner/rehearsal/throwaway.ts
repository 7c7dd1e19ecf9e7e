import { randomBytes, randomInt } from "node:crypto";
import { join } from "node:path";
import { runs } from "@/db";
import { createOrder, inBatch } from "@/lib/changes";
import { git, removeWorktree } from "@/lib/git";
import { removeTree } from "@/lib/home";
import { type ProjectContext, sessionDirOf, worktreesOf } from "@/lib/jobs";
import { approvalScopeOf, getOrder, readTerms } from "@/lib/orders";
import { type Chief, openChief, readFact, writeFact } from "@/lib/store";
import type { RunContext } from "../context";
import { prepare } from "../stages/prepare";
import { REHEARSAL } from "./dry-stages";

const MAX_USD = 2;

/** What a rehearsal really spends and learns, and what it must know of production. */
const SHARED_TABLES = ["jobs", "facts", "projects", "deploys"];

/** The file that the builder is asked for. */
export const rehearsalFileOf = ({ slug }: { slug: string }) => `${slug}.txt`;

/**
 * Hands over a run of a throwaway order, and removes its branch and worktree afterwards.
 * Its id is negative, so that the job records that it leaves belong to no real run.
 */
export async function withThrowawayRun<T>(
  projectContext: ProjectContext,
  use: (ctx: RunContext) => Promise<T>,
): Promise<T> {
  const { project, config } = projectContext;
  const slug = `rehearsal-${randomBytes(4).toString("hex")}`;
  const runId = -randomInt(1, 2 ** 31);
  const left = { repo: projectContext.repo.dir, worktree: join(worktreesOf(projectContext), slug), runId };
  // Before there is anything to remove, so that the next dispatcher finds it after a kill.
  writeFact(projectContext.chief, "rehearsing", { ...readFact(projectContext.chief, "rehearsing"), [slug]: left });
  const chief = withOwnTables(projectContext.chief, project);
  try {
    const title = "Rehearse a night";
    const body = [
      "This order only tests the set-up. Its change is thrown away afterwards.",
      `Run this command with your shell tool: git log -1 --format=%h > ${rehearsalFileOf({ slug })}`,
      "That one new file is the whole change. Read, test and change nothing else. If the command fails, do not work around it: say what it printed.",
    ].join("\n\n");
    const fields = { budget: String(Math.min(MAX_USD, config.budget.perOrder)) };
    inBatch(chief, "dispatcher", (batch) =>
      createOrder(chief, batch, { project, slug, title, body, fields, origin: title }),
    );
    const order = getOrder(chief, `${project}/${slug}`);
    const begun = { status: "working", stage: prepare.name, startedAt: chief.now() } as const;
    const covers = approvalScopeOf(order, config);
    const run = chief.db
      .insert(runs)
      .values({
        ...begun,
        id: runId,
        orderId: order.id,
        project,
        mode: "autonomous",
        flowName: REHEARSAL.name,
        flow: REHEARSAL.stages,
        covers,
      })
      .returning()
      .get();
    return await use({
      ...projectContext,
      chief,
      config: { ...config, dispatch: { ...config.dispatch, rounds: 1 } },
      jobScope: { orderId: order.id, runId },
      order,
      terms: readTerms(order),
      run,
      catalog: REHEARSAL.catalog,
    });
  } finally {
    chief.sqlite.close();
    await removeRehearsal(projectContext.chief, slug);
  }
}

/**
 * A second connection, on which a temporary table hides each table that is not shared. The stages then keep their order,
 * journal and events as ever, nobody else can see them, and they end with the connection or the process.
 * A mark on real rows would have to be remembered by every query, now and later.
 */
function withOwnTables(real: Chief, project: string): Chief {
  const chief = openChief(real.env, "dispatcher", real.now);
  const schema = chief.sqlite
    .prepare<[], { tableName: string; sql: string }>(
      "select tbl_name as tableName, sql from sqlite_master where type in ('table', 'index') and name not like 'sqlite%' order by type desc",
    )
    .all();
  for (const { sql } of schema.filter(({ tableName }) => !SHARED_TABLES.includes(tableName)))
    chief.sqlite.exec(sql.replace(/^create (table|(unique )?index) /i, "$&temp."));
  chief.sqlite
    .prepare("insert into temp.commit_rulings select * from main.commit_rulings where project = ?")
    .run(project);
  return chief;
}

async function removeRehearsal(chief: Chief, slug: string): Promise<void> {
  const left = readFact(chief, "rehearsing")?.[slug];
  if (!left) return;
  const repo = { dir: left.repo, env: chief.env };
  await removeWorktree(repo, left.worktree);
  await removeTree(sessionDirOf(chief, left.runId));
  const names = [`refs/heads/chief/${slug}`, `refs/heads/chief-${slug}`];
  const deletions = await git(repo, ["for-each-ref", "--format=delete %(refname)", ...names]);
  if (deletions) await git(repo, ["update-ref", "--stdin"], { input: `${deletions}\n` });
  const { [slug]: _, ...others } = readFact(chief, "rehearsing") ?? {};
  writeFact(chief, "rehearsing", Object.keys(others).length ? others : null);
}

/** Removes what a dead dispatcher's rehearsals left. A repo that is unreachable now is tried at the next start. */
export async function removeRehearsals(chief: Chief): Promise<void> {
  for (const slug of Object.keys(readFact(chief, "rehearsing") ?? {}))
    await removeRehearsal(chief, slug).catch(() => {});
}
