import type { SessionUpdate, ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk";
import * as z from "zod";
import { maskSecrets } from "@/lib/process";
import { clip } from "@/lib/text";
import { entryLine, type TranscriptEntry, toolSubject } from "../transcript-entries";

/** In characters. It keeps an entry's line within what a log takes whole. */
const LONGEST = 100_000;

const rawOutput = z
  .object({ stdout: z.string(), stderr: z.string(), content: z.string(), output: z.string(), exitCode: z.number() })
  .partial()
  .catch({});

function textOf(part: ToolCallContent): string[] {
  if (part.type === "diff") return [part.path];
  return part.type === "content" && part.content.type === "text" ? [part.content.text] : [];
}

function resultOf(tool: ToolCallUpdate): TranscriptEntry {
  const { exitCode, ...raw } = rawOutput.parse(tool.rawOutput);
  const text = (tool.content ?? []).flatMap(textOf).join("\n") || Object.values(raw).filter(Boolean).join("\n");
  return { kind: "tool-result", text, failed: tool.status === "failed" || Boolean(exitCode) };
}

/**
 * Turns a turn's updates into lines of the log. The messages themselves are not logged: text comes in pieces, which
 * would cut a secret in two before it is masked.
 */
export function transcriptWriter(
  print: (line: string) => void,
  secrets: string[],
  onCommandOutput: (text: string) => void,
) {
  const tools = new Map<string, ToolCallUpdate & { shown?: boolean }>();
  let said = "";

  // Masked before it is clipped, which could also cut a secret.
  const write = (entry: TranscriptEntry) =>
    print(entryLine({ ...entry, text: clip(maskSecrets(entry.text, secrets), LONGEST) }));
  const flush = () => {
    if (said.trim()) write({ kind: "text", text: said.trim() });
    said = "";
  };
  const add = (entry: TranscriptEntry) => {
    flush();
    write(entry);
  };

  /** Each update holds only what has changed. Returns all that is known of the call. */
  const tool = (update: ToolCallUpdate, asksPermission = false): ToolCallUpdate => {
    const changed = Object.fromEntries(Object.entries(update).filter(([, value]) => value != null));
    const known = { ...tools.get(update.toolCallId), ...changed, toolCallId: update.toolCallId };
    const { kind, title, rawInput, status = "pending", shown } = known;
    const subject = toolSubject(rawInput);
    // A pending call may not know its input yet.
    if (!shown && (subject || asksPermission || status !== "pending")) {
      add({ kind: "tool-call", tool: kind ?? "other", text: subject ?? title ?? "" });
      known.shown = true;
    }
    if (status === "completed" || status === "failed") {
      const result = resultOf(known);
      add(result);
      if (kind === "execute") onCommandOutput(result.text);
      tools.delete(update.toolCallId);
    } else tools.set(update.toolCallId, known);
    return known;
  };

  const update = (update: SessionUpdate) => {
    if (update.sessionUpdate !== "agent_message_chunk") flush();
    else if (update.content.type === "text" && said.length < 2 * LONGEST) said += update.content.text;
    if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") tool(update);
  };
  return { update, tool, add, flush };
}
