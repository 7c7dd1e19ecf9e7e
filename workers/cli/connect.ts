import { planClaude } from "@/lib/connect";
import { openHome } from "@/lib/home";
import { indent, print, printMessage } from "./output";

export function connectClaude({ undo, dryRun }: { undo?: boolean; dryRun?: boolean }): void {
  const { changes, warnings, apply } = planClaude(openHome(process.env), process.env, !undo);
  for (const { file, key, removed, added } of changes) {
    const lines = (sign: string, values: unknown[]) =>
      values.map((value) => indent(JSON.stringify(value, null, 2), sign));
    print([`${file}: ${key}`, ...lines("- ", removed), ...lines("+ ", added), ""].join("\n"));
  }
  if (!dryRun) apply();
  for (const warning of warnings) printMessage(warning);
  if (changes.length === 0) printMessage(`Claude Code is ${undo ? "not" : "already"} connected. Nothing was changed.`);
  else if (dryRun) printMessage("That is what would change. Nothing was changed.");
  else if (undo) printMessage("Disconnected. Your other settings are as they were.");
  else printMessage("Connected, for sessions that start from now on. `chief connect claude --undo` takes it back.");
}
