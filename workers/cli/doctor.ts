import { examine, type Finding } from "@/lib/doctor";
import { withoutNpm } from "@/lib/launch";
import { count } from "@/lib/text";
import { interruption } from "./interruption";
import { indent, plain, printJson, say, styled } from "./output";

const COLOURS = { ok: "green", warning: "yellow", fault: "red" } as const;
const WIDTH = 9;

export async function doctor({ json, rehearse }: { json?: boolean; rehearse?: string | true }): Promise<void> {
  const project = rehearse === true ? undefined : rehearse;
  const wish = rehearse === undefined ? undefined : { project, signal: interruption(), warn: say };
  const findings = await examine(withoutNpm(process.env), wish);
  if (json) printJson(findings);
  else for (const each of findings) console.log(describe(each));

  const faults = findings.filter(({ level }) => level === "fault").length;
  if (faults) {
    say(`\n${count(faults, "fault")} would spoil a night.`);
    process.exitCode = 1;
  } else
    say(`\nNo fault found.${wish ? "" : " `chief doctor --rehearse` also runs a throwaway order in each project."}`);
}

function describe({ subject, level, text, fix }: Finding): string {
  const lines = indent(`${subject}: ${text}${fix ? `\nFix: ${fix}` : ""}`, " ".repeat(WIDTH));
  return styled(COLOURS[level], level.padEnd(WIDTH)) + plain(lines.slice(WIDTH));
}
