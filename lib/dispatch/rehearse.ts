import { scanProjects } from "@/lib/changes";
import { agentFor } from "@/lib/config";
import { messageOf } from "@/lib/errors";
import type { LoadedSetup } from "@/lib/instructions";
import { loadedSetupsOf, openProjectContext } from "@/lib/jobs";
import { maskSecrets } from "@/lib/process";
import { openQuestions } from "@/lib/questions";
import { raiseRehearsalQuestions, runRehearsal, type StageTrial, withThrowawayRun } from "@/lib/runner";
import { type Chief, isPaused, readFact, writeFact } from "@/lib/store";
import type { RehearsalPart } from "@/lib/types";

/** Runs a throwaway order as a night would, so that trouble shows by day. Null stands for every project. */
export async function rehearse(chief: Chief, project: string | null, signal: AbortSignal): Promise<void> {
  const wanted = (name: string) => project === null || name === project;
  // The project may be new, or have been fixed, since the last scan.
  const scans = await scanProjects(chief, wanted);
  for (const name of project === null ? scans.map((scan) => scan.name) : [project]) {
    const { tried, setups } = await tryProject(chief, name, signal);
    if (signal.aborted) return;
    chief.write(() => {
      const parts = [...joinByName(tried, raiseRehearsalQuestions(chief, name, tried)), ...heldAtStart(chief, name)];
      const rehearsal = { at: chief.now(), ok: parts.every((part) => part.ok), parts, setups };
      writeFact(chief, "rehearsals", { ...readFact(chief, "rehearsals"), [name]: rehearsal });
    });
  }
}

async function tryProject(chief: Chief, project: string, signal: AbortSignal) {
  let secrets: string[] = [];
  let tried: StageTrial[];
  let setups: LoadedSetup[] = [];
  try {
    const ctx = openProjectContext(chief, project, signal);
    secrets = ctx.secrets;
    [tried, setups] = await withThrowawayRun(
      ctx,
      async (throwaway) => [await runRehearsal(throwaway), loadedSetupsOf(chief, throwaway.run.id)] as const,
    );
  } catch (error) {
    tried = [{ name: "setup", ok: false, detail: messageOf(error) }];
  }
  // A command may hold a key, and is shown here as it stands in the config.
  return { tried: tried.map((part) => ({ ...part, detail: maskSecrets(part.detail.trim(), secrets) })), setups };
}

/** What keeps any order of the project from starting until the owner acts. A rehearsal itself runs regardless. */
function heldAtStart(chief: Chief, project: string): RehearsalPart[] {
  const agents = (["builder", "reviewer"] as const).map((role) => agentFor(chief.config(), project, role));
  const question = openQuestions(chief).find(
    (open) => (open.breaksProduction && open.project === project) || agents.includes(open.stopsAgent ?? ""),
  );
  const reasons = [
    isPaused(chief) && "Chief is paused, so no order starts. Run `chief resume`.",
    question && `No order starts until you answer: ${question.question}`,
  ].filter(Boolean);
  return reasons.length ? [{ name: "start", ok: false, detail: reasons.join("\n"), asked: question?.id }] : [];
}

/** An agent that both builds and reviews is one part. */
function joinByName(tried: StageTrial[], questions: (number | undefined)[]): RehearsalPart[] {
  const parts = new Map<string, RehearsalPart>();
  for (const [index, { name, ok, warning, detail }] of tried.entries()) {
    const first = parts.get(name);
    parts.set(name, {
      name,
      ok: ok && first?.ok !== false,
      warning: warning ?? first?.warning,
      detail: [...new Set([first?.detail ?? detail, detail])].join("\n"),
      asked: first?.asked ?? questions[index],
    });
  }
  return [...parts.values()];
}
