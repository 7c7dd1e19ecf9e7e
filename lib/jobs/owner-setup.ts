import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { and, eq, isNotNull } from "drizzle-orm";
import { jobs } from "@/db";
import type { AgentConfig } from "@/lib/config";
import { type LoadedSetup, loadOwnerSetup, type OwnerSetup } from "@/lib/instructions";
import { allowedEnv } from "@/lib/process";
import type { Chief } from "@/lib/store";
import type { ProjectContext } from "./project-context";

/** The list lies beside the call's log, and is deleted with it. */
const listOfLog = (logFile: string) => `${logFile}.setup.json`;

export async function ownerSetupFor(
  { chief, repo, main, secrets }: ProjectContext,
  call: { agent: AgentConfig; writes: boolean; sessionDir: string; logFile: string },
): Promise<OwnerSetup> {
  const { agent, writes, sessionDir, logFile } = call;
  const [env, folder] = [allowedEnv(chief.env, agent), join(sessionDir, "owner-setup")];
  const setup = await loadOwnerSetup({ home: chief.home, repo, main, agent, env, writes, folder, secrets });
  if (setup.items.length > 0) writeFileSync(listOfLog(logFile), JSON.stringify(setup.items));
  return setup;
}

export function loadedSetupsOf(chief: Chief, runId: number): LoadedSetup[] {
  const ofAgents = and(eq(jobs.runId, runId), isNotNull(jobs.agent));
  const calls = chief.db.select().from(jobs).where(ofAgents).orderBy(jobs.seq).all();
  const latest = new Map(calls.map((call) => [`${call.what} ${call.agent}`, call]));
  return [...latest.values()].flatMap(({ what, agent, log }) => {
    try {
      const file = listOfLog(join(/* turbopackIgnore: true */ chief.home.logs, log));
      return { role: what, agent: agent ?? "", items: JSON.parse(readFileSync(file, "utf8")) };
    } catch {
      return [];
    }
  });
}
