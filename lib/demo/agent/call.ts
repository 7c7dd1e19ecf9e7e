import { setTimeout as sleep } from "node:timers/promises";
import { textOf } from "../edit";
import type { DemoEdit, Flaw, Script } from "../types";

/** One call of the scripted agent. */
export interface DemoCall {
  orderId: string;
  prompt: string;
  folder: string;
  script: Script;
  /** Between the lines of its transcript, so that a visitor can watch it work. */
  pauseMs: number;
}

export function sectionOf({ prompt }: DemoCall, tag: string): string {
  return new RegExp(`<(${tag}-*)>\\n([^]*?)\\n</\\1>`).exec(prompt)?.[2] ?? "";
}

/** The order as the prompt gives it, which the visitor may have written or edited. */
export function orderOf(call: DemoCall): { title: string; body: string } {
  const [heading = "", ...lines] = sectionOf(call, "order").split("\n");
  return { title: heading.slice(call.orderId.length + 2), body: lines.join("\n").trim() };
}

/** Where the agent writes down what it has no script for. */
export function notesFile({ orderId }: DemoCall): string {
  return `notes/${orderId.split("/").at(-1)}.md`;
}

export function draftOf(call: DemoCall): DemoEdit[] {
  const { edits, question } = call.script;
  const options = Object.entries(question?.options ?? {});
  const chosen = options.find(([label]) => sectionOf(call, "from-the-owner").includes(label)) ?? options[0];
  return chosen?.[1] ?? edits ?? [];
}

export function flawsLeft({ script, folder }: DemoCall): (Flaw & { line: number })[] {
  return (script.flaws ?? []).flatMap((flaw) => {
    const [before = "", ...after] = textOf(folder, flaw.file).split(flaw.at);
    return after.length ? [{ ...flaw, line: before.split("\n").length }] : [];
  });
}

/** The transcript is in Claude Code's stream format, which the dashboard sets as words and tool calls. */
async function emit(call: DemoCall, type: "assistant" | "user", content: object): Promise<void> {
  console.log(JSON.stringify({ type, message: { content: [content] } }));
  if (call.pauseMs) await sleep(call.pauseMs);
}

export function emitText(call: DemoCall, text: string): Promise<void> {
  return emit(call, "assistant", { type: "text", text });
}

export async function useTool(call: DemoCall, name: string, file: string, result: string): Promise<void> {
  await emit(call, "assistant", { type: "tool_use", name, input: { file_path: file } });
  await emit({ ...call, pauseMs: 0 }, "user", { type: "tool_result", content: result });
}

export async function read(call: DemoCall, files: string[]): Promise<void> {
  for (const file of new Set(files)) {
    const text = textOf(call.folder, file);
    if (text) await useTool(call, "Read", file, text);
  }
}
