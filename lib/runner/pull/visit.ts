import { type BranchRules, type Check, checksOf, connectForge, type Forge, type Pull } from "@/lib/forge";
import { branchOnRemote, getBranch } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { maskSecrets } from "@/lib/process";
import { clip } from "@/lib/text";
import type { SeenPull, ShownComment } from "@/lib/types";
import type { RunContext } from "../context";
import { ownersLogins } from "./people";
import { pullOf } from "./record";

/** Chief comments with the owner's token, and must not take its own words for theirs. */
export const OWN_COMMENT = "<!-- Written by Chief -->";

const COMMENTS_KEPT = 50;
const LONGEST_KEPT = 2000;

/** All that the forge says of a run's pull request, at one moment. */
export interface Visit {
  forge: Forge;
  pull: Pull;
  /** Main's name there, and its rules. */
  main: string;
  rules: BranchRules;
  checks: Check[];
  comments: ShownComment[];
}

export const forgeOf = ({ chief, repo, settings, signal }: ProjectContext) =>
  connectForge(chief, repo, settings.forge, signal);

export const mainOnForge = async ({ repo, main }: ProjectContext) => branchOnRemote(await getBranch(repo, main));

export async function visitPull(ctx: RunContext, forge: Forge): Promise<Visit> {
  const pull = await forge.pulls.get(pullOf(ctx.run).request.number);
  const main = await mainOnForge(ctx);
  const rules = await forge.pulls.rules(main);
  const checks = await checksOf(forge, pull.head, rules);
  const written = (await forge.pulls.comments(pull.number)).filter(({ text }) => !text.endsWith(`\n${OWN_COMMENT}`));
  const owners = written.length ? await ownersLogins(forge) : [];
  const comments = written.map((comment) => ({ ...comment, byOwner: owners.includes(comment.author.toLowerCase()) }));
  return { forge, pull, main, rules, checks, comments };
}

/** What is kept of a look, for the screens and to compare the next one with. */
export function seenOf(
  { run, secrets }: RunContext,
  { pull, checks, comments }: Pick<Visit, "pull"> & Partial<Visit>,
): SeenPull {
  const { number, url, state, head, base, draft, mergedAt } = pull;
  const before = run.pull?.request;
  const mask = (text: string) => maskSecrets(text, secrets);
  return {
    ...{ number, url, state, head, base, draft, mergedAt },
    heads: [...new Set([...(before?.heads ?? []), head])],
    standing: pull.standing === "unknown" ? (before?.standing ?? pull.standing) : pull.standing,
    checks:
      checks?.map(({ name, state, words, link, required }) => ({ name, state, words: mask(words), link, required })) ??
      (before?.head === head ? before.checks : []),
    comments:
      comments?.slice(-COMMENTS_KEPT).map((each) => ({ ...each, text: clip(mask(each.text), LONGEST_KEPT) })) ??
      before?.comments ??
      [],
  };
}
