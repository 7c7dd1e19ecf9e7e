import type { AgentEnding } from "@/lib/agents/types";
import type { Chief } from "@/lib/chief";
import { agentsOf } from "@/lib/config/settings";
import { messageOf } from "@/lib/errors";
import { getBranch } from "@/lib/git/branch";
import type { Worktree } from "@/lib/git/worktree";
import { consult } from "@/lib/jobs/agent";
import { furnish, SetupError, withCheckout } from "@/lib/jobs/checkout";
import { describeEnding, runCommand, succeeded } from "@/lib/jobs/command";
import { openWorkplace, type Workplace } from "@/lib/jobs/workplace";
import { maskSecrets } from "@/lib/process/mask";
import type { Denial } from "@/lib/process/types";
import { scanProjects } from "@/lib/projects/scan";
import type { Rehearsal } from "@/lib/projects/types";
import { openQuestionFor } from "@/lib/questions/open";
import { raiseQuestion } from "@/lib/questions/raise";
import { withdrawQuestion } from "@/lib/questions/withdraw";
import { describeDenial, grant } from "@/lib/runs/questions/options";
import { readFact, writeFact } from "@/lib/store/facts";
import { tailOf, usd } from "@/lib/text/words";

type Part = Rehearsal["parts"][number] & { denial?: Denial };

const SMALL_CALL_USD = 0.5;
const SMALL_CALL =
  'This is a test of your set-up. Use no tools. Return the options ["ready"] and the recommendation "ready".\n';

export const rehearsalCause = (project: string) => `rehearsal:${project}`;

/**
 * Tries a project's setup, check and agents on untouched main, as a night would, so that trouble shows by day.
 * Null stands for every project.
 */
export async function rehearse(chief: Chief, project: string | null, signal: AbortSignal): Promise<void> {
  const wanted = (name: string) => project === null || name === project;
  // The project may be new, or have been mended, since the last scan.
  const scans = await scanProjects(chief, wanted);
  for (const name of project === null ? scans.map((scan) => scan.name) : [project]) {
    const tried = await tryProject(chief, name, signal);
    if (signal.aborted) return;
    const parts = tried.map(({ denial: _, ...part }) => part);
    const denied = tried.find((part) => part.denial);
    chief.write(() => {
      const rehearsal = { at: chief.now(), ok: parts.every((part) => part.ok), parts };
      writeFact(chief, "rehearsals", { ...readFact(chief, "rehearsals"), [name]: rehearsal });
      offerGrant(chief, name, denied);
    });
  }
}

async function tryProject(chief: Chief, project: string, signal: AbortSignal): Promise<Part[]> {
  const parts: Part[] = [];
  let secrets: string[] = [];
  let underWay = "setup";
  try {
    const place = openWorkplace(chief, project, signal);
    secrets = place.secrets;
    await withCheckout(place, (await getBranch(place.repo, place.main)).tip, async (worktree) => {
      await furnish(place, worktree, place.settings.copy);
      parts.push({ name: "setup", ok: true, detail: place.settings.setup ?? "No setup command." });
      underWay = "check";
      parts.push(await tryCheck(place, worktree));
      for (const agent of agentsOf(place.config, project)) {
        if (signal.aborted) return;
        underWay = `agent ${agent}`;
        parts.push(await tryAgent(place, worktree, agent));
      }
    });
  } catch (error) {
    const detail =
      error instanceof SetupError
        ? `No checkout could be made ready: ${error.message}.\n${tailOf(error.result?.output ?? "")}`
        : messageOf(error);
    parts.push({ name: underWay, ok: false, detail });
  }
  // A command may hold a key, and is shown here as it stands in the config.
  return parts.map((part) => ({ ...part, detail: maskSecrets(part.detail.trim(), secrets) }));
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
  return {
    name,
    ok: false,
    denial,
    detail: [whatHappened(ending), "detail" in ending && tailOf(ending.detail), denial && describeDenial(denial)]
      .filter(Boolean)
      .join("\n"),
  };
}

function whatHappened(ending: Exclude<AgentEnding<unknown>, { kind: "result" }>): string {
  switch (ending.kind) {
    case "crash":
      return `Called as an advisor, it crashed: ${ending.cause}.`;
    case "timeout":
      return ending.limit === "silence" ? "It went silent." : "It did not finish in time.";
    case "cancelled":
      return "It was stopped.";
    case "capped":
      return `It had not answered after spending ${usd(SMALL_CALL_USD)}.`;
    case "usage-limit":
      return "It has reached its usage limit. Rehearse again after the reset.";
    case "outage":
      return "Its model did not answer. Rehearse again when that has passed.";
    case "login":
      return "It is not logged in, or its account was refused. Start it in a terminal and log in.";
    case "not-started":
      return "It could not start.";
  }
}

function offerGrant(chief: Chief, project: string, part: Part | undefined): void {
  const cause = rehearsalCause(project);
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
