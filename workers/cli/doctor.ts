import { type Diagnosis, runDoctor } from "@/lib/doctor";
import { withoutNpm } from "@/lib/launch";
import { countOf } from "@/lib/text";
import { interruptSignal } from "./interruption";
import { indent, plain, printJson, printMessage, styled } from "./output";

const COLOURS = { ok: "green", warning: "yellow", fault: "red" } as const;
const WIDTH = 9;

export async function doctor({ json, rehearse }: { json?: boolean; rehearse?: string | true }): Promise<void> {
  const project = rehearse === true ? undefined : rehearse;
  const rehearsalRequest =
    rehearse === undefined ? undefined : { project, signal: interruptSignal(), warn: printMessage };
  const findings = await runDoctor(withoutNpm(process.env), rehearsalRequest);
  if (json) printJson(findings);
  else for (const each of findings) console.log(describe(each));

  const faults = findings.filter(({ level }) => level === "fault").length;
  if (faults) {
    printMessage(`\n${countOf(faults, "fault")} would keep orders from finishing at night.`);
    process.exitCode = 1;
  } else
    printMessage(
      `\nNo fault found.${rehearsalRequest ? "" : " `chief doctor --rehearse` also runs a throwaway order in each project."}`,
    );
}

function describe({ subject, level, text, fix }: Diagnosis): string {
  const lines = indent(`${subject}: ${text}${fix ? `\nFix: ${fix}` : ""}`, " ".repeat(WIDTH));
  return styled(COLOURS[level], level.padEnd(WIDTH)) + plain(lines.slice(WIDTH));
}
