import { isDiskFull } from "@/lib/errors";
import { getBranch } from "@/lib/git";
import { runCommand, SetupError, succeeded, withCheckout } from "@/lib/jobs";
import { startStopwatch } from "@/lib/process";
import { tailOf } from "@/lib/text";
import type { BranchHead, NoVerdict } from "@/lib/types";
import { checkCommands } from "../check-commands";
import { checkRules } from "../check-rules";
import { branchOf, type StageContext } from "../context";
import { moveOnto, rebased } from "../rebase";
import { reconcileBranch } from "../reconcile/branch";
import { closeWorktree } from "../worktree/commit";
import { setUpCheckout } from "../worktree/open";
import { type Line, lineOf, type Place, type Stacked, worksTogether } from "./line";

/** A run's place in its project's line. Null where one order works at a time. */
export function joinLine(ctx: StageContext): { line: Line; place: Place } | null {
  const line = lineOf(ctx);
  return worksTogether(ctx) ? { line, place: line.join(ctx.run.id) } : null;
}

/**
 * Checks the change on top of those ahead of it, and again whenever one of them drops out, until it is first. If it has
 * passed on what main is by then, the branch moves there. Any failure is left for the usual rebase and check to explain.
 */
export async function checkInLine(ctx: StageContext, line: Line, place: Place): Promise<NoVerdict> {
  // The time is that of those ahead, and none of this run's own.
  const stopwatch = startStopwatch();
  return awaitTurn({ ...ctx, onWait: undefined }, line, place).finally(() => {
    stopwatch.stop();
    ctx.onWait?.(stopwatch.elapsed());
  });
}

async function awaitTurn(ctx: StageContext, line: Line, place: Place): Promise<NoVerdict> {
  if (!(await closeWorktree(ctx))) throw new SetupError(`${ctx.run.worktree} holds changes to another repo`);
  const mainTip = async () => (await getBranch(ctx.repo, ctx.main)).tip;
  for (;;) {
    const isReady = () => line.ahead(place) === undefined || line.ahead(place)?.becomes !== undefined;
    await line.until(isReady, ctx.signal);
    if (ctx.signal.aborted) return { kind: "interrupted" };
    const [ahead, wasFirst] = [line.ahead(place), line.isFirst(place)];
    const expected = ahead?.becomes;
    const parent = expected ?? (await mainTip());
    if (parent !== place.triedOn) await tryOn(ctx, line, place, parent, await mainTip());
    else if (wasFirst) break;
    else await line.until(() => line.isFirst(place) || line.ahead(place)?.becomes !== expected, ctx.signal);
    // The owner may go on committing to main for longer than anyone should wait.
    if (wasFirst) break;
  }
  if (ctx.signal.aborted) return { kind: "interrupted" };
  const { commit } = branchOf(ctx.run).head;
  // The branch has been free to check out meanwhile.
  await reconcileBranch(ctx);
  const stacked = ctx.run.head?.commit === commit && !ctx.run.landed && place.stacked;
  if (!stacked || stacked.parent !== (await mainTip())) return { kind: "again", summary: "It is its turn to land." };
  await moveOnto(ctx, stacked.parent, stacked.head);
  return { kind: "again", summary: `${ctx.main} had moved, so the branch was rebased.` };
}

async function tryOn(ctx: StageContext, line: Line, place: Place, parent: string, main: string): Promise<void> {
  const { base, head } = branchOf(ctx.run);
  Object.assign(place, { triedOn: parent, stacked: undefined });
  if (parent === base) return line.set(place, head.commit);
  line.set(place, undefined);
  const made = await rebased(ctx, parent);
  // Another patch has to be reviewed again.
  if (Array.isArray(made) || made.patch !== head.patch) return line.set(place, null);
  line.set(place, made.commit);

  // Once the one that it lies on has failed, or has been made anew, this check is of no use.
  const [useless, below] = [new AbortController(), line.ahead(place)];
  const stop = line.onChange(() => below?.becomes !== parent && below && useless.abort());
  const signal = AbortSignal.any([ctx.signal, useless.signal]);
  const evidence = await checkStacked({ ...ctx, signal }, main, made)
    .catch((error) => (isDiskFull(error) ? Promise.reject(error) : null))
    .finally(stop);
  if (evidence) place.stacked = { parent, head: made, evidence };
  else if (useless.signal.aborted) place.triedOn = undefined;
  if (!evidence) line.set(place, useless.signal.aborted ? undefined : null);
}

/** `setup` has the owner's rights, so it runs on `main` and not on what has yet to land. */
function checkStacked(ctx: StageContext, main: string, head: BranchHead): Promise<Stacked["evidence"] | null> {
  const [commands, rules] = [checkCommands(ctx), checkRules(ctx.settings)];
  if (commands.length === 0) return Promise.resolve({ output: "", rules });
  return withCheckout(ctx, main, async (worktree) => {
    if (await setUpCheckout(ctx, worktree, main, head)) return null;
    const outputs: string[] = [];
    for (const command of commands) {
      const continues = outputs.length > 0;
      const result = await runCommand(ctx, { what: "check", command, worktree, rights: "confined", continues });
      if (!succeeded(result)) return null;
      outputs.push(`$ ${command}\n${tailOf(result.output, 4000)}`.trim());
    }
    return { output: outputs.join("\n\n"), rules };
  });
}
