import { lstatSync, mkdirSync, mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { moveAside, projectFolderName } from "@/lib/home";
import { PLACEHOLDERS } from "@/lib/sandbox";
import { recordEvent } from "@/lib/store";
import { listOf } from "@/lib/text";
import type { RunContext } from "../context";
import { differencesFrom, readSetupRecord } from "./inventory";
import { worktreeOf } from "./open";

/** Moves all that the owner added or changed in a worktree, and that no commit holds, to a folder that stays. */
export async function keepOwnersFiles({ chief, run, order }: RunContext): Promise<string | undefined> {
  const worktree = worktreeOf(run, chief.env);
  if (!worktree?.baseline.withOwner) return;
  const { added, changed } = await differencesFrom(worktree, readSetupRecord(worktree), worktree.baseline);
  const paths = [...changed, ...added].filter((path) => !isPlaceholder(worktree.dir, path)).sort();
  if (paths.length === 0) return;

  const parent = join(chief.home.kept, projectFolderName(run.project));
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(parent, `${order.slug}-`));
  const tops = [...new Set(paths.map((path) => path.replace(/(?<=(^|\/)(node_modules|\.?venv))\/.*/s, "")))];
  const summary = `No commit holds what you added or changed in ${listOf(tops)}, so the check runs without it. It is kept in ${folder} until you delete it.`;
  // Recorded first, so that a crash leaves no file in a place that nobody was told of.
  chief.write(() =>
    recordEvent(chief, { actor: "dispatcher", type: "kept-your-files", orderId: order.id, data: { text: folder } }),
  );
  for (const path of paths) await moveAside(join(worktree.dir, path), join(folder, path));
  return summary;
}

function isPlaceholder(dir: string, path: string): boolean {
  const stats = PLACEHOLDERS.includes(path) && lstatSync(join(dir, path));
  if (!stats) return false;
  if (!stats.isDirectory()) return stats.size === 0;
  return readdirSync(join(dir, path)).every((name) => isPlaceholder(dir, `${path}/${name}`));
}
