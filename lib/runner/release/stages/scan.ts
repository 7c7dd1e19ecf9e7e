import { scanForSecrets, secretQuestion, unscannedQuestion } from "@/lib/release";
import { countOf } from "@/lib/text";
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
  const { findings, unscanned, excused, commits } = await scanForSecrets(ctx, commit, out, ctx.progress.allowed);
  if (findings.length) return { kind: "ask", question: secretQuestion(ctx, findings) };
  if (unscanned.length) return { kind: "ask", question: unscannedQuestion(ctx, unscanned) };
  if (commits === 0) return { kind: "skipped", summary: "No commit is new." };
  const closed = excused ? ` On your word, it left ${countOf(excused, "archive")} unopened.` : "";
  const allowed = [...ctx.progress.allowed].some((key) => key.startsWith("secret:"))
    ? ", beyond what you let through"
    : "";
  return { kind: "pass", summary: `Found no secret in ${countOf(commits, "commit")}${allowed}.${closed}` };
}
