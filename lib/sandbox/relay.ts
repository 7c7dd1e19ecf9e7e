import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Denial, lineSplitter, parseJson } from "@/lib/process";
import { MINUTE } from "@/lib/text";
import type { Confinement } from "./confinement";
import { makeFolders } from "./folders";
import type { ConfinedJob } from "./plan";
import { launchJob, type ServiceHost } from "./service-host";
import { RELAY } from "./shell-scripts";

/** The sandbox did not start. The message names the fix. */
export class NoSandbox extends Error {}

const message = z.union([
  z.object({ ready: z.literal(true) }),
  z.object({ id: z.int(), out: z.string() }),
  z.object({ id: z.int(), code: z.int() }),
]);

interface Listener {
  /** The promise holds back more output until this has been taken. */
  output(bytes: Buffer): Promise<unknown> | undefined;
  exit(code: number, denials: Denial[]): void;
}

export interface Relay {
  /** False once the sandbox has ended, as when a command killed it. */
  readonly alive: boolean;
  /** Returns the function that kills the command. */
  run(command: string, cwd: string, listener: Listener): () => void;
  close(): Promise<void>;
}

/** What a project adds to a sandbox. */
export interface ProjectExtras {
  /** For the commands alone. */
  env?: Record<string, string>;
  services?: ServiceHost;
}

const TAIL = 16 * 1024;

/** Starts a sandbox that stays, and runs any number of commands in it. Rejects with `NoSandbox` if it cannot start. */
export function startRelay(
  job: Omit<ConfinedJob, "argv">,
  confinement: Confinement | null,
  { env, services }: ProjectExtras = {},
): Promise<Relay> {
  const script = join(makeFolders(job.id).system, "relay.mjs");
  writeFileSync(script, RELAY);
  const { child, conclude } = launchJob({ ...job, argv: [process.execPath, script] }, confinement, services);
  const commands = new Map<number, Listener & { tail: string }>();
  const send = (order: object) => child.stdin.write(`${JSON.stringify(order)}\n`);
  const ended = new Promise<void>((resolve) => child.on("exit", () => resolve()).on("error", () => resolve()));
  let alive = true;
  let lastId = 0;
  let stderrTail = "";

  const output = (id: number, bytes: Buffer) => {
    const command = commands.get(id);
    if (!command) return;
    command.tail = (command.tail + bytes.toString()).slice(-TAIL);
    const taken = command.output(bytes);
    if (!taken) return;
    child.stdout.pause();
    taken.then(() => child.stdout.resume());
  };
  const exit = (id: number, code: number) => {
    const command = commands.get(id);
    commands.delete(id);
    command?.exit(code, conclude({ kind: "exit", code }, command.tail).denials);
  };
  const relay: Relay = {
    get alive() {
      return alive;
    },
    run(command, cwd, listener) {
      const id = ++lastId;
      commands.set(id, { ...listener, tail: "" });
      send({ id, command, cwd, env });
      return () => void (commands.has(id) && send({ id, kill: true }));
    },
    close() {
      child.stdin.end();
      return ended;
    },
  };

  child.stdin.on("error", () => {});
  // The sandbox says here which host it has refused, which the command cannot tell from the proxy's answer.
  child.stderr.on("data", (bytes: Buffer) => {
    stderrTail = (stderrTail + bytes.toString()).slice(-TAIL);
    for (const id of commands.keys()) output(id, bytes);
  });
  return new Promise((resolve, reject) => {
    const giveUp = setTimeout(() => child.kill("SIGKILL"), 2 * MINUTE + (services?.startMs ?? 0));
    const onReportLine = (line: string) => {
      const relayMessage = message.safeParse(parseJson(line)).data;
      if (!relayMessage) return;
      if ("out" in relayMessage) output(relayMessage.id, Buffer.from(relayMessage.out, "base64"));
      else if ("code" in relayMessage) exit(relayMessage.id, relayMessage.code);
      else {
        clearTimeout(giveUp);
        resolve(relay);
      }
    };
    child.stdout.setEncoding("utf8").on("data", lineSplitter(onReportLine).push);
    child.on("error", (error) => reject(new NoSandbox(`The sandbox could not start: ${error.message}`)));
    child.on("close", () => {
      const { ending } = conclude({ kind: "exit", code: 1 }, stderrTail);
      reject(
        new NoSandbox(ending.kind === "not-started" ? ending.message : `The sandbox ended at once. ${stderrTail}`),
      );
    });
    ended.then(() => {
      clearTimeout(giveUp);
      alive = false;
      for (const id of commands.keys()) {
        output(id, Buffer.from("\nThe sandbox was ended, with all that ran in it. The next command gets a new one.\n"));
        exit(id, 137);
      }
    });
  });
}
