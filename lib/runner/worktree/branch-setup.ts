import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { git, type Worktree } from "@/lib/git";
import { isWithin } from "@/lib/home";
import { describeEnding, INSTALLED, runCommand, SetupError, setUpForCheck, succeeded, withCheckout } from "@/lib/jobs";
import { tailOf, unreachableLine } from "@/lib/text";
import type { Baseline } from "@/lib/types";
import { branchOf, type RunContext, saveRun } from "../context";
import { fileRoles } from "../test-evidence/test-files";
import { takeBaseline } from "./edits";
import {
  type BranchSetup,
  emptyInventory,
  type SetupRecord,
  type SetupSources,
  saveSetupRecord,
  takeInventory,
} from "./inventory";
import { outdatesBuild, removeBuild, steersSetup, watchSetup } from "./setup-sources";

/** A reviewer can read the record that this goes into, and is not given `env`. */
const hashOfText = (text: string) => createHash("sha256").update(text).digest("hex");

export const setupSettings = ({ settings: { setup, env }, copy }: RunContext) =>
  JSON.stringify([setup, copy, ...(setup && Object.keys(env).length ? [hashOfText(JSON.stringify(env))] : [])]);

const BUILD_FOLDER = /^(.*\/)?(dist|build|lib|out|esm|cjs)\//;

/** A build that `setup` has fetched from a cache, as Turborepo does, has read no source. */
function changesCodeBesideBuild(ctx: RunContext, made: string[], changed: string[]): boolean {
  const built = made.filter(
    (path) => !INSTALLED.test(path) && !ctx.copy.some((copy) => isWithin(`/${path}`, resolve("/", copy))),
  );
  const packages = built.flatMap((path) => (BUILD_FOLDER.test(path) ? (BUILD_FOLDER.exec(path)?.[1] ?? "") : []));
  const roleOf = fileRoles(ctx.settings.tests);
  const code = changed.filter((path) => roleOf(path) === "code" && !/\.(md|txt)$/i.test(path));
  return code.some((path) => packages.some((folder) => path.startsWith(folder)));
}

/** What of the branch's change `setup` would have to see. `made` is what git ignores of all that it has made. */
export async function setupInputs(
  ctx: RunContext,
  generates: boolean,
  made: string[],
  sources: SetupSources,
): Promise<BranchSetup> {
  const { base, head } = branchOf(ctx.run);
  if (!ctx.settings.setup || head.commit === base) return { inputs: "", generates: false };
  const raw = await git(ctx.repo, ["diff-tree", "-r", "-t", "-z", "--no-renames", base, head.commit]);
  const touched = [...raw.matchAll(/([^\0]+)\0([^\0]+)\0/g)].map(([entry, how = "", path = ""]) => ({
    entry,
    path,
    status: how.slice(-1),
    isFolder: /[: ]040000 /.test(how),
  }));
  if (outdatesBuild(sources, touched)) return { inputs: head.patch, generates, rebuilds: true };
  const files = touched.filter(({ isFolder }) => !isFolder);
  const paths = files.map(({ path }) => path);
  if (generates || changesCodeBesideBuild(ctx, made, paths)) return { inputs: head.patch, generates: true };
  const manifests = files.filter(({ path }) => steersSetup(sources, path));
  return { inputs: manifests.map(({ entry }) => entry).join(""), generates };
}

/** Runs `setup` on the files as they are, with no more rights than the check. */
export async function runSetupAgain(ctx: RunContext, worktree: Worktree, sources: SetupSources, rebuilds = false) {
  const [{ setup: command = "" }, { copy }] = [ctx.settings, ctx];
  if (rebuilds) await removeBuild(worktree, copy, sources);
  const sourcesNow = await watchSetup(worktree, copy);
  const result = await runCommand(ctx, { what: "setup", command, worktree, rights: "confined" });
  const { files, installedIn } = await sourcesNow();
  const joined = (old: string[], more: string[]) => [...new Set([...old, ...more])];
  return {
    result,
    // The sandbox lists folders itself, so those say nothing here.
    sources: {
      folders: sources.folders,
      files: joined(sources.files, files),
      installedIn: joined(sources.installedIn, installedIn),
    },
  };
}

type SetupState = Pick<SetupRecord, "branch" | "sources">;

/** Runs `setup` on the branch's code where it has to. */
export async function setUpBranch(ctx: RunContext, worktree: Worktree, wanted: SetupState): Promise<SetupState> {
  const { branch } = wanted;
  if (!branch.inputs) return wanted;
  const { result, sources } = await runSetupAgain(ctx, worktree, wanted.sources, branch.rebuilds);
  if (succeeded(result)) {
    // A changed manifest can make `setup` read code that it did not read on main.
    const { rebuilds, inputs } = await setupInputs(ctx, branch.generates, [], sources);
    return { sources, branch: rebuilds ? { ...branch, rebuilds, inputs } : branch };
  }
  const ending = describeEnding(result.ending);
  const denied = result.denials.length > 0;
  // Neither is the branch's fault.
  if (ctx.signal.aborted || (!denied && unreachableLine(result.output)))
    throw new SetupError(`its setup command failed (${ending})`, result);
  const output = `Setup failed on this branch (${ending}).\n$ ${ctx.settings.setup}\n${tailOf(result.output, 4000)}`;
  const needsRights = denied || !(await worksConfinedOnMain(ctx, wanted));
  return { sources: wanted.sources, branch: { ...branch, failure: { output: output.trim(), needsRights } } };
}

/** A setup that needs the owner's logins or files, or that cannot run twice in one folder, fails here on any code. */
function worksConfinedOnMain(ctx: RunContext, { sources, branch }: SetupState): Promise<boolean> {
  return withCheckout(ctx, branchOf(ctx.run).base, async (worktree) => {
    await setUpForCheck({ ...ctx, settings: { ...ctx.settings, setup: undefined } }, worktree);
    const works = async () => succeeded((await runSetupAgain(ctx, worktree, sources, branch.rebuilds)).result);
    return (await works()) && works();
  });
}

/** Takes the worktree as it is now for the work of `setup` and `copy`. */
export async function recordSetup(
  ctx: RunContext,
  worktree: Worktree,
  submodules: Baseline["submodules"],
  state: SetupState,
): Promise<void> {
  const [{ setup }, { copy }] = [ctx.settings, ctx];
  const baseline = await takeBaseline(worktree, copy, setup !== undefined);
  const isBare = !setup && copy.length + Object.keys(submodules).length === 0;
  const inventory = isBare ? emptyInventory() : await takeInventory(worktree, baseline.copied);
  saveSetupRecord(worktree, { ...inventory, settings: setupSettings(ctx), ...state });
  saveRun(ctx, { baseline: { ...baseline, submodules } });
}
