import { orNull } from "@/lib/errors";
import { type Env, readTextFile } from "@/lib/home";
import type { AgentCall, AgentEnding } from "../types";

/** The owner's login, as a confined CLI gets it. It gets copies, so nothing that it does reaches theirs. */
export interface Login {
  found: boolean;
  /** Texts, by their paths in the CLI's home. */
  files: Record<string, string>;
  env: Record<string, string>;
  /** Where the login is used. */
  hosts: string[];
}

/** What Chief must know of one program, beyond the protocol. */
export interface AcpCli {
  /** `env` is the agent's own, without the project's variables. */
  login(env: Env): Login;
  loginFix: string;
  installFix: string;
  /** The oldest version that keeps to the settings below. */
  oldest?: string;
  /** The variables that make it keep its state in `home`. */
  homeEnv(home: string): Record<string, string>;
  /** The folders of its home that hold conversations. */
  conversations: string[];
  /** Its settings for a confined call: texts by their paths in its home, and variables. */
  settings(call: AgentCall): Pick<Login, "files" | "env">;
  /** Holds with and without a sandbox. */
  env(call: AgentCall): Record<string, string>;
  /** It runs each command in the first `bash` on its PATH. */
  usesBashOnPath?: true;
  /** What its program loads, besides itself. */
  install?(program: string): string[];
  /** The method with which it takes up a stored login. */
  authMethod?: string;
  /** Printed outside the protocol when it waits for a person to log in. */
  loginPrompt?: RegExp;
  /** A better account of a failed call than the protocol gave. `lastWords` is the last piece of text in its turn. */
  explain(ending: AgentEnding<never>, lastWords: string, call: AgentCall): Promise<AgentEnding<never>>;
}

/** Null if there is none that can be read. */
export const readOwnersFile = (path: string) => orNull(() => readTextFile(path, 2 ** 20));

/** Those of the files that exist, by the paths that their copies get. */
export function copiesOf(sources: Record<string, string>): Record<string, string> {
  const read = Object.entries(sources).map(([to, from]) => [to, readOwnersFile(from)]);
  return Object.fromEntries(read.filter(([, text]) => text));
}
