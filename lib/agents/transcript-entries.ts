import * as z from "zod";
import { parseJson } from "@/lib/process";
import { claudeEvent } from "./claude-events";
import { codexEvent } from "./codex-events";
import { opencodeEvent } from "./opencode-events";

export type TranscriptEntry =
  /** What the agent said. */
  | { kind: "text"; text: string }
  /** `text` is the command, the path, or else the whole input. */
  | { kind: "tool-call"; tool: string; text: string }
  | { kind: "tool-result"; text: string; failed: boolean }
  /** A command's output, and anything else that is no agent's event. */
  | { kind: "output"; text: string };

const subject = z
  .object({ command: z.string(), pattern: z.string(), file_path: z.string(), filePath: z.string() })
  .partial()
  .catch({});

export function toolSubject(input: unknown): string | undefined {
  const { command, pattern, file_path, filePath } = subject.parse(input);
  return command ?? pattern ?? file_path ?? filePath;
}

function toolCall(tool: string, input: unknown): TranscriptEntry {
  return { kind: "tool-call", tool, text: toolSubject(input) ?? JSON.stringify(input ?? {}) };
}

/** An entry as a line of a log, for an agent whose own messages are not logged. */
export const entryLine = (entry: TranscriptEntry) => JSON.stringify({ type: "entry", ...entry });

const anEntry = z.object({ type: z.literal("entry"), text: z.string() });
const loggedEntry = z.discriminatedUnion("kind", [
  anEntry.extend({ kind: z.enum(["text", "output"]) }),
  anEntry.extend({ kind: z.literal("tool-call"), tool: z.string() }),
  anEntry.extend({ kind: z.literal("tool-result"), failed: z.boolean() }),
]);

function fromClaude(event: z.infer<typeof claudeEvent>): TranscriptEntry[] {
  if (event.type === "result") return event.errors.map((text) => ({ kind: "output", text }));
  if (event.type !== "assistant" && event.type !== "user") return [];
  return event.message.content.flatMap(
    ({ type, text, name = "", input, content = "", is_error }): TranscriptEntry[] => {
      if (type === "tool_use") return [toolCall(name, input)];
      if (type === "tool_result") return [{ kind: "tool-result", text: content, failed: is_error === true }];
      return text ? [{ kind: event.type === "assistant" ? "text" : "output", text }] : [];
    },
  );
}

function fromCodex(event: z.infer<typeof codexEvent>): TranscriptEntry[] {
  if (event.type === "turn.failed") return [{ kind: "output", text: event.error.message }];
  if (event.type === "item.started" && event.item?.type === "command_execution") return [toolCall("shell", event.item)];
  if (event.type !== "item.completed" || !event.item) return [];
  const { item } = event;
  switch (item.type) {
    case "agent_message":
      return [{ kind: "text", text: item.text }];
    case "command_execution":
      return [{ kind: "tool-result", text: item.aggregated_output, failed: item.exit_code !== 0 }];
    case "file_change":
      return [{ kind: "tool-call", tool: "edit", text: item.changes.map(({ path }) => path).join("\n") }];
    case "error":
      return [{ kind: "output", text: item.message }];
  }
}

function fromOpencode(event: z.infer<typeof opencodeEvent>): TranscriptEntry[] {
  if (event.type === "text") return [{ kind: "text", text: event.part.text }];
  if (event.type === "error") return [{ kind: "output", text: event.error.data.message ?? event.error.name }];
  if (event.type !== "tool_use") return [];
  const { input, output = "", error, metadata } = event.part.state;
  const failed = error !== undefined || Boolean(metadata?.exit);
  return [toolCall(event.part.tool, input), { kind: "tool-result", text: error ?? output, failed }];
}

const agentLine = z.union([
  loggedEntry.transform(({ type: _type, ...entry }): TranscriptEntry[] => [entry]),
  claudeEvent.transform(fromClaude),
  codexEvent.transform(fromCodex),
  opencodeEvent.transform(fromOpencode),
]);

/** One line of any log. An agent's bookkeeping gives no entry. */
export function parseTranscriptLine(line: string): TranscriptEntry[] {
  const known = line.startsWith("{") ? agentLine.safeParse(parseJson(line)).data : undefined;
  return known ?? [{ kind: "output", text: line }];
}
