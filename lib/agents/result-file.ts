import { rm } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { errorCode, messageOf } from "@/lib/errors";
import { parseJson } from "@/lib/process";
import { clip } from "@/lib/text";
import { crash } from "./adapter";
import { readAgentFile } from "./agent-file";
import { resultSchema } from "./result-schema";
import type { AgentCall, AgentEnding } from "./types";

/** No one call costs more. A larger or negative number is a fault, and would upset every budget. */
export const cost = z.number().min(0).max(10_000);

export function resultFromText(text: string): AgentEnding<unknown> {
  if (!text.trim()) return crash("no result", "The agent's result is empty.");
  const result = parseJson(text);
  return result === undefined
    ? crash("unreadable result", `The result is not JSON: ${clip(text, 2000)}`)
    : { kind: "result", result };
}

async function readResultFile(path: string, output: string): Promise<AgentEnding<unknown>> {
  try {
    return resultFromText(await readAgentFile(path, "$CHIEF_RESULT"));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return crash("no result", `${output}\nThe agent did not write $CHIEF_RESULT.`);
    return crash("unreadable result", messageOf(error));
  }
}

/** Asks for the result in a file, and first removes any that an earlier call left. */
export async function resultByFile({ scratch, result, prompt }: AgentCall) {
  const path = join(scratch, "result.json");
  await rm(path, { recursive: true, force: true });
  const schema = JSON.stringify(resultSchema(result));
  return {
    env: { CHIEF_RESULT: path },
    prompt: `${prompt}\n\nEnd by writing your result to the file $CHIEF_RESULT, as one JSON object with this schema:\n${schema}\n`,
    read: (output: string) => readResultFile(path, output),
  };
}
