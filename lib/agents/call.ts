import * as z from "zod";
import type { AgentConfig } from "@/lib/config";
import { messageOf } from "@/lib/errors";
import { type Executor, findProgram, maskSecrets } from "@/lib/process";
import { NoSandbox } from "@/lib/sandbox";
import { tailOf } from "@/lib/text";
import { acpAgent } from "./acp/agent";
import { type Adapter, crash, NotLoggedIn, type RawReport } from "./adapter";
import { claudeAgent } from "./claude";
import { codexAgent } from "./codex";
import { commandAgent } from "./command";
import { invoke } from "./invoke";
import { opencodeAgent } from "./opencode";
import { installFix, programName } from "./program";
import { tooOld } from "./status";
import type { AgentCall, AgentEnding, AgentReport } from "./types";

const ADAPTERS: Record<AgentConfig["type"], Adapter> = {
  command: commandAgent,
  claude: claudeAgent,
  codex: codexAgent,
  opencode: opencodeAgent,
  acp: acpAgent,
};

/** These take the owner's instructions with the task. The others have a system prompt for them, which their subagents get too. */
const TOLD_IN_PROMPT: AgentConfig["type"][] = ["command", "codex", "acp"];

/** The call with what the owner's set-up and the `docs` hosts add to its prompt and its sandbox. */
function withSetup(call: AgentCall): AgentCall {
  const { agent, setup, docs, confinement, prompt } = call;
  const folder = setup.folder ? [setup.folder] : [];
  return {
    ...call,
    prompt: setup.text && TOLD_IN_PROMPT.includes(agent.type) ? `${setup.text}\n${prompt}` : prompt,
    confinement: confinement && {
      ...confinement,
      read: [...confinement.read, ...folder],
      readOnly: [...confinement.readOnly, ...folder],
      links: { ...confinement.links, ...setup.links },
      network: [...new Set([...confinement.network, ...docs])],
    },
  };
}

const notStarted = (detail: string): RawReport => ({ ending: { kind: "not-started", detail }, costUsd: 0 });

async function attempt(
  executor: Executor,
  call: AgentCall,
  signal: AbortSignal,
  onReply: () => void,
): Promise<RawReport> {
  const name = programName(call.agent);
  // A relative path is one in the worktree.
  const program = /^[^/]+\//.test(name) ? name : findProgram(name, call.env.PATH);
  if (!program) return notStarted(`${name} was not found, or is not executable. ${installFix(call.agent)}`);
  if (signal.aborted) return { ending: { kind: "cancelled" }, costUsd: 0 };
  const prompt = (call.resume && call.followUp) || call.prompt;
  const opened: (() => Promise<void>)[] = [];
  const { invocation, job, report } = await ADAPTERS[call.agent.type]({ ...call, prompt }, program, (close) =>
    opened.push(close),
  )
    .then(async (invocation) => ({ invocation, ...(await invoke(executor, call, invocation, signal, onReply)) }))
    .finally(() => Promise.all(opened.map((close) => close())));
  // A CLI that does not know Chief's flags or settings ends before it begins a conversation.
  const old = report.ending.kind === "crash" && !report.session ? await tooOld(call.agent, program, call.env) : null;
  if (old) return notStarted(old);
  return call.resume && report.ending.kind !== "outage" && invocation.lostSession?.(job)
    ? attempt(executor, { ...call, resume: undefined }, signal, onReply)
    : report;
}

function checked({ ending, given }: RawReport, { role, result, writes }: AgentCall): AgentEnding<unknown> {
  // A cap leaves the tools of the last reply unrun, so an agent that writes says "done" again in its next call.
  const cutShort = ending.kind === "usage-limit" || (ending.kind === "capped" && !writes);
  if (ending.kind !== "result" && !cutShort) return ending;
  const parsed = result.safeParse(ending.kind === "result" ? ending.result : given);
  if (parsed.success) return { kind: "result", result: parsed.data };
  if (ending.kind !== "result") return ending;
  return crash(
    "unreadable result",
    `The result does not match the schema for a ${role}:\n${z.prettifyError(parsed.error)}`,
  );
}

/** Fixed words stay, or a secret such as "question" would change what a result means. */
const FIXED = new Set(["kind", "cause", "limit", "status", "verdict", "severity", "rating"]);

function masked<T>(value: T, secrets: string[]): T {
  return JSON.parse(JSON.stringify(value), (key, each) =>
    typeof each === "string" && !FIXED.has(key) ? maskSecrets(each, secrets) : each,
  );
}

/** Calls an agent once. Whatever goes wrong is an ending, never an exception. `onReply` is called when the model replies. */
export async function callAgent<Result>(
  executor: Executor,
  call: AgentCall<Result>,
  signal: AbortSignal,
  onReply = () => {},
): Promise<AgentReport<Result>> {
  const raw = await attempt(executor, withSetup(call), signal, onReply).catch((error): RawReport => {
    if (error instanceof NoSandbox) return notStarted(error.message);
    if (error instanceof NotLoggedIn) return { ending: { kind: "login", detail: error.message }, costUsd: 0 };
    return { ending: { kind: "not-started", detail: `The agent could not be started: ${messageOf(error)}` } };
  });
  const ending = masked(checked(raw, call), call.secrets) as AgentEnding<Result>;
  return {
    ending: "detail" in ending ? { ...ending, detail: tailOf(ending.detail) } : ending,
    costUsd: raw.costUsd ?? null,
    costIsCumulative: raw.costIsCumulative ?? false,
    session: raw.session ?? null,
    quotas: raw.quotas ?? [],
    overage: raw.overage ?? null,
    denials: (raw.denials ?? []).filter(({ value }) => maskSecrets(value, call.secrets) === value),
    refusedEdits: masked(raw.refusedEdits ?? [], call.secrets),
  };
}
