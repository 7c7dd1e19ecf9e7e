import { execa } from "execa";
import { ChiefError } from "@/lib/errors";
import type { Env, Home } from "@/lib/home";
import { ownerEnv } from "@/lib/process";
import { SECOND } from "@/lib/text";
import type { SecretSource } from "./login";

const TIMEOUT = 20 * SECOND;

/** The password or token, if there is a source for one. An error never holds what a command printed. */
export async function readSecret(
  { env, home }: { env: Env; home: Home },
  source: SecretSource,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (source.variable) {
    const value = env[source.variable];
    if (value) return value;
    throw new ChiefError(
      "config",
      `${source.variable} is not set where Chief runs. Set it and restart Chief, or name a command that prints the secret.`,
    );
  }
  if (!source.command) return undefined;
  const running = execa("/bin/sh", ["-c", source.command], {
    cwd: home.user,
    env: ownerEnv(env),
    extendEnv: false,
    stdin: "ignore",
    stderr: "ignore",
    // A session of its own: it has no terminal to ask on, and its children end with it.
    detached: true,
    maxBuffer: 64 * 1024,
    reject: false,
  });
  const stop = () => {
    try {
      if (running.pid) process.kill(-running.pid, "SIGKILL");
    } catch {
      // It has just ended.
    }
  };
  const timer = setTimeout(stop, TIMEOUT);
  signal.addEventListener("abort", stop);
  const { stdout, exitCode } = await running;
  clearTimeout(timer);
  signal.removeEventListener("abort", stop);

  // `pass` and its like print the secret first, and notes after it.
  const [secret] = stdout.split(/\r?\n/);
  if (exitCode === 0 && secret) return secret;
  const cause = exitCode === undefined ? "did not finish" : exitCode ? `exited with ${exitCode}` : "printed nothing";
  throw new ChiefError("config", `The command for the password or token ${cause}. Try it in a terminal.`);
}
