import { type AcpCliName, type AgentConfig, acpCliOf } from "@/lib/config";
import type { Env } from "@/lib/home";
import { allowedEnv } from "@/lib/process";
import type { AcpCli, Login } from "./cli";
import { cursor } from "./cursor";
import { gemini } from "./gemini";

const CLIS: Record<AcpCliName, AcpCli> = { cursor, gemini };

export function knownCli(agent: AgentConfig): AcpCli | null {
  const name = acpCliOf(agent);
  return name && CLIS[name];
}

/** The login that Chief copies into an agent's sandbox, where its commands can read it. */
export function copiedLogin(agent: AgentConfig, ownerEnv: Env): Login | undefined {
  return agent.sandbox ? knownCli(agent)?.login(allowedEnv(ownerEnv, agent)) : undefined;
}
