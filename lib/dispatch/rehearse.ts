import type { Chief } from "@/lib/chief";
import { agentFor } from "@/lib/config/settings";
import { messageOf } from "@/lib/errors";
import { getBranch } from "@/lib/git/branch";
import type { Worktree } from "@/lib/git/worktree";
import { consult } from "@/lib/jobs/agent";
import { furnish, SetupError, withCheckout } from "@/lib/jobs/checkout";
import { describeEnding, runCommand, succeeded } from "@/lib/jobs/command";
import { openWorkplace, type Workplace } from "@/lib/jobs/workplace";
import type { Denial } from "@/lib/process/types";
import type { Rehearsal } from "@/lib/projects/types";
import { openQuestionFor } from "@/lib/questions/open";
import { raiseQuestion } from "@/lib/questions/raise";
import { withdrawQuestion } from "@/lib/questions/withdraw";
import { describeDenial, grant } from "@/lib/runs/questions/options";
import { readFact, writeFact } from "@/lib/store/facts";
import { tailOf } from "@/lib/text/words";

type Part = Rehearsal["parts"][number] & { denial?: Denial };

const SMALL_CALL_USD = 0.5;
const SMALL_CALL =
  'This is a test of your set-up. Use no tools. Return the options ["ready"] and the recommendation "ready".\n';

/** Tries a project's setup, check and agents on untouched main, as a night would, so that trouble shows by day. */
export async function rehearse(chief: Chief, project: string, signal: AbortSignal): Promise<void> {
  const parts: Part[] = [];
  try {
    const place = openWorkplace(chief, project, signal);
    await withCheckout(place, (await getBranch(place.repo, place.main)).tip, async (worktree) => {
      await furnish(place, worktree, place.settings.copy);
      parts.push({ name: "setup", ok: true, detail: place.settings.setup ?? "No setup command." });
      parts.push(await tryCheck(place, worktree));
      const agents = new Set([agentFor(place.config, project, "builder"), agentFor(place.config, project, "reviewer")]);
      for (const agent of agents) parts.push(await tryAgent(place, worktree, agent));
    });
  } catch (error) {
    const output = error instanceof SetupError ? tailOf(error.result?.output ?? "") : "";
    parts.push({ name: "setup", ok: false, detail: `${messageOf(error)}\n${output}`.trim() });
  }
  if (signal.aborted) return;
  chief.write(() => {
    const rehearsal = { at: chief.now(), ok: parts.every((part) => part.ok), parts };
    writeFact(chief, "rehearsals", { ...readFact(chief, "rehearsals"), [project]: rehearsal });
    offerGrant(
      chief,
      project,
      parts.find((part) => part.denial),
    );
  });
}

async function tryCheck(place: Workplace, worktree: Worktree): Promise<Part> {
  const command = place.settings.check;
  if (command === undefined)
    return { name: "check", ok: false, detail: "No check command is set, so nothing would be built." };
  if (command === "none") return { name: "check", ok: true, detail: "The project has `check: none`." };
  const result = await runCommand(place, { what: "check", command, worktree, rights: "confined" });
  if (succeeded(result)) return { name: "check", ok: true, detail: command };
  const [denial] = result.denials;
  const ended =
    result.ending.kind === "not-started" ? result.ending.message : `${command}: ${describeEnding(result.ending)}`;
  return {
    name: "check",
    ok: false,
    denial,
    detail: [ended, denial && describeDenial(denial), tailOf(result.output)].filter(Boolean).join("\n"),
  };
}

async function tryAgent(place: Workplace, worktree: Worktree, agent: string): Promise<Part> {
  const name = `agent ${agent}`;
  const report = await consult(place, {
    agent,
    role: "advisor",
    worktree,
    capUsd: SMALL_CALL_USD,
    prompt: () => SMALL_CALL,
  });
  if ("refused" in report) return { name, ok: false, detail: `Not called: ${report.reason}.` };
  const { ending } = report;
  if (ending.kind === "result") return { name, ok: true, detail: "It answered." };
  const [denial] = report.denials;
  const what = ending.kind === "crash" ? `It crashed: ${ending.cause}.` : `It ended with: ${ending.kind}.`;
  return {
    name,
    ok: false,
    denial,
    detail: [what, "detail" in ending && ending.detail, denial && describeDenial(denial)].filter(Boolean).join("\n"),
  };
}

function offerGrant(chief: Chief, project: string, part: Part | undefined): void {
  const cause = `rehearsal:${project}`;
  const earlier = openQuestionFor(chief, cause);
  if (earlier) withdrawQuestion(chief, earlier.id);
  if (!part?.denial) return;
  raiseQuestion(
    chief,
    {
      kind: "setup",
      cause,
      project,
      question: `The rehearsal of ${project} failed in the sandbox. Allow ${part.denial.value}?`,
      context: `${describeDenial(part.denial)} A grant holds for this project's builder and check.`,
      detail: part.detail,
      recommendation: "Allow it if the project needs it and it holds no secret. Then rehearse again.",
      options: [...grant([part.denial]), { key: "no", label: "Leave it denied", effect: { do: "dismiss" } }],
    },
    [],
  );
}
