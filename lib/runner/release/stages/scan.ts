import { scanForSecrets, secretQuestion } from "@/lib/release";
import { countOf, listOf } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import type { StageContext, StageDefinition } from "../../context";
import { lookedAt } from "./look";

export const scan: StageDefinition = {
  name: "scan",
  label: "secret scan",
  kind: "check",
  holdsFor: "commit",
  untimed: true,
  run: scanWhatGoesOut,
};

async function scanWhatGoesOut(ctx: StageContext): Promise<Outcome> {
  const { commit, theirs, base } = lookedAt(ctx);
  const out = [theirs, !ctx.settings.push && base].filter((each) => typeof each === "string");
  const { findings, commits, unread } = await scanForSecrets(ctx, commit, out, ctx.progress.allowed);
  if (findings.length) return { kind: "ask", question: secretQuestion(ctx, findings) };
  if (commits === 0) return { kind: "skipped", summary: "No commit is new." };
  const closed = unread.length ? ` It could not unpack ${listOf(unread)}.` : "";
  const allowed = [...ctx.progress.allowed].some((key) => key.startsWith("secret:"))
    ? ", beyond what you let through"
    : "";
  return { kind: "pass", summary: `Found no secret in ${countOf(commits, "commit")}${allowed}.${closed}` };
}
