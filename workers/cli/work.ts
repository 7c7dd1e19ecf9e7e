import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { handOverWorktree, submitWork } from "@/lib/actions";
import { programName } from "@/lib/agents";
import { type AgentConfig, acpCliOf, agentFor } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import { sessionDirOf } from "@/lib/jobs";
import { runUntilStopped, scannedFor } from "./dispatch";
import { interruptSignal } from "./interruption";
import { print, printMessage } from "./output";

/** Linux refuses a single argument over 128 KB. */
const MAX_ARGUMENT_BYTES = 100_000;

/** Chief cannot know how any other program begins a session in a terminal. */
const hasTerminalSession = (agent: AgentConfig) =>
  agent.type === "acp" ? acpCliOf(agent) !== null : agent.type !== "command";

function interactiveArguments(agent: AgentConfig, prompt: string): string[] {
  const flag = agent.type === "opencode" ? ["--prompt"] : acpCliOf(agent) === "gemini" ? ["--prompt-interactive"] : [];
  return [...(agent.model ? ["--model", agent.model] : []), ...flag, prompt];
}

export async function work(id: string, options: { agent: boolean }): Promise<void> {
  const chief = await scannedFor(id);
  const { ctx, worktree, brief } = await handOverWorktree(chief, id, interruptSignal());
  const folder = sessionDirOf(chief, ctx.run.id);
  const file = join(folder, "brief.md");
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, brief);
  print(worktree);
  printMessage(`The order, its plan and its handoff are in ${file}`);

  const agent = ctx.config.agents[agentFor(ctx.config, ctx.project, "builder", ctx.terms.agents)];
  const handBack = `When the work is ready: chief submit ${ctx.order.id}`;
  if (agent && hasTerminalSession(agent) && options.agent && process.stdin.isTTY) {
    const prompt = Buffer.byteLength(brief) <= MAX_ARGUMENT_BYTES ? brief : `Read ${file}, and begin as it says.`;
    // This is the owner's own session, with their settings and their rights.
    const env = { ...chief.env, ...agent.env } as NodeJS.ProcessEnv;
    const { error } = spawnSync(programName(agent), interactiveArguments(agent, prompt), {
      cwd: worktree,
      env,
      stdio: "inherit",
    });
    if (error)
      throw new ChiefError(
        "refused",
        `${programName(agent)} could not start (${error.message}). You can still work in the worktree. ${handBack}`,
      );
  }
  printMessage(handBack);
}

export async function submit(id: string): Promise<void> {
  const chief = await scannedFor(id);
  // The command is often typed inside the worktree, which is about to be removed.
  process.chdir(chief.home.root);
  const { orderId, ignoredNote } = await submitWork(chief, id);
  if (ignoredNote) printMessage(ignoredNote);
  await runUntilStopped(chief, orderId);
}
