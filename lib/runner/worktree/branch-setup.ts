import { basename, resolve } from "node:path";
import { git, type Worktree } from "@/lib/git";
import { isWithin } from "@/lib/home";
import { describeEnding, INSTALLED, runCommand, SetupError, setUpForCheck, succeeded, withCheckout } from "@/lib/jobs";
import { tailOf, unreachableLine } from "@/lib/text";
import type { Baseline } from "@/lib/types";
import { branchOf, type RunContext, saveRun } from "../context";
import { fileRoles } from "../test-evidence/test-files";
import { takeBaseline } from "./edits";
import { type BranchSetup, emptyInventory, saveSetupRecord, takeInventory } from "./inventory";

const DEPENDENCIES =
  /^(package\.json|npm-shrinkwrap\.json|pnpm-workspace\.yaml|.*[.-]lock(\.\w+|b)?|go\.(mod|sum)|requirements.*\.(txt|in)|pyproject\.toml|setup\.(py|cfg)|Pipfile|Cargo\.toml|Gemfile|composer\.json|.*\.(gemspec|prisma|patch))$/;

export const setupSettings = ({ settings }: RunContext) => JSON.stringify([settings.setup, settings.copy]);

const BUILD_FOLDER = /^(.*\/)?(dist|build|lib|out|esm|cjs)\//;

/** Whether `setup` has built main's code, as `npm ci` does through a `prepare` script, and the branch changes that code. */
function outdatesBuild(ctx: RunContext, made: string[], changed: string[]): boolean {
  const built = made.filter(
    (path) => !INSTALLED.test(path) && !ctx.settings.copy.some((copy) => isWithin(`/${path}`, resolve("/", copy))),
  );
  const packages = built.flatMap((path) => (BUILD_FOLDER.test(path) ? (BUILD_FOLDER.exec(path)?.[1] ?? "") : []));
  const roleOf = fileRoles(ctx.settings.tests);
  const code = changed.filter((path) => roleOf(path) === "code" && !/\.(md|txt)$/i.test(path));
  return code.some((path) => packages.some((folder) => path.startsWith(folder)));
}

/** What of the branch's change `setup` would have to see. `made` is what git ignores of all that it has made. */
export async function setupInputs(ctx: RunContext, generates: boolean, made: string[]): Promise<BranchSetup> {
  const { base, head } = branchOf(ctx.run);
  if (!ctx.settings.setup || head.commit === base) return { inputs: "", generates: false };
  if (generates) return { inputs: head.patch, generates };
  const raw = await git(ctx.repo, ["diff-tree", "-r", "-z", "--no-renames", base, head.commit]);
  const changes = [...raw.matchAll(/([^\0]+)\0([^\0]+)\0/g)];
  if (
    outdatesBuild(
      ctx,
      made,
      changes.map(([, , path = ""]) => path),
    )
  )
    return { inputs: head.patch, generates: true };
  const manifests = changes.filter(([, , path = ""]) => DEPENDENCIES.test(basename(path)));
  return { inputs: manifests.map(([change]) => change).join(""), generates };
}

/** Runs `setup` on the branch's code where it has to, with no more rights than the check. */
export async function setUpBranch(ctx: RunContext, worktree: Worktree, wanted: BranchSetup): Promise<BranchSetup> {
  const command = ctx.settings.setup;
  if (!command || !wanted.inputs) return wanted;
  const result = await runCommand(ctx, { what: "setup", command, worktree, rights: "confined" });
  if (succeeded(result)) return wanted;
  const ending = describeEnding(result.ending);
  const denied = result.denials.length > 0;
  // Neither is the branch's fault.
  if (ctx.signal.aborted || (!denied && unreachableLine(result.output)))
    throw new SetupError(`its setup command failed (${ending})`, result);
  const output = `Setup failed on this branch (${ending}).\n$ ${command}\n${tailOf(result.output, 4000)}`.trim();
  return { ...wanted, failure: { output, needsRights: denied || !(await worksConfinedOnMain(ctx, command)) } };
}

/** A setup that needs the owner's logins or files, or that cannot run twice in one folder, fails here on any code. */
async function worksConfinedOnMain(ctx: RunContext, command: string): Promise<boolean> {
  const result = await withCheckout(ctx, branchOf(ctx.run).base, async (worktree) => {
    await setUpForCheck({ ...ctx, settings: { ...ctx.settings, setup: undefined } }, worktree);
    const run = () => runCommand(ctx, { what: "setup", command, worktree, rights: "confined" });
    const first = await run();
    return succeeded(first) ? run() : first;
  });
  return succeeded(result);
}

/** Takes the worktree as it is now for the work of `setup` and `copy`. */
export async function recordSetup(
  ctx: RunContext,
  worktree: Worktree,
  submodules: Baseline["submodules"],
  branch: BranchSetup,
): Promise<void> {
  const { setup, copy } = ctx.settings;
  const baseline = await takeBaseline(worktree, copy, setup !== undefined);
  const isBare = !setup && copy.length + Object.keys(submodules).length === 0;
  const inventory = isBare ? emptyInventory() : await takeInventory(worktree, baseline.copied);
  saveSetupRecord(worktree, { ...inventory, settings: setupSettings(ctx), branch });
  saveRun(ctx, { baseline: { ...baseline, submodules } });
}
