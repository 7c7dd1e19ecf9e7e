import { execa } from "execa";
import { findProgram, ownerEnv } from "@/lib/process";
import { tailOf } from "@/lib/text";
import type { Message, SendOptions } from "../message";

const APPLESCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];
const MARKUP: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\\": "\\\\" };
const ADVICE = "Add another channel in Settings.";

/** The text is always an argument, never part of a script. The title's prefix keeps it from reading as an option. */
export function desktopCommand(message: Message, platform: NodeJS.Platform): [string, ...string[]] {
  const title = `Chief: ${message.title}`;
  if (platform === "darwin") return ["osascript", ...APPLESCRIPT.flatMap((line) => ["-e", line]), title, message.brief];
  // notify-send reads escapes in the body, and the desktop reads markup.
  const body = message.brief.replace(/[&<>\\]/g, (sign) => MARKUP[sign] ?? sign);
  return ["notify-send", "--app-name=Chief", `--urgency=${message.urgent ? "critical" : "normal"}`, "--", title, body];
}

/** What the owner must know when a notification was handed over and may still not show. */
export function desktopAdvice(platform: NodeJS.Platform): string | undefined {
  if (platform !== "darwin") return undefined;
  return 'If nothing shows, open Script Editor, run `display notification "test"` there, and allow Script Editor in System Settings > Notifications.';
}

export async function sendDesktop(message: Message, { env, signal }: SendOptions): Promise<void> {
  const [name, ...args] = desktopCommand(message, process.platform);
  const program = findProgram(name, env.PATH);
  if (!program) throw new Error(`This machine has no ${name}. ${ADVICE}`);
  const options = {
    env: ownerEnv(env),
    extendEnv: false,
    cancelSignal: signal,
    stdin: "ignore",
    reject: false,
  } as const;
  const { failed, stderr } = await execa(program, args, options);
  if (failed) throw new Error(`${name} failed (${tailOf(stderr, 200) || "it gave no reason"}). ${ADVICE}`);
}
