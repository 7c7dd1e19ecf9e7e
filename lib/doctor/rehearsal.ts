import type { Chief } from "@/lib/chief";
import { type Attendance, dispatchNow } from "@/lib/dispatch/attend";
import { dispatcherPresence } from "@/lib/dispatch/presence";
import { rehearsalCause } from "@/lib/dispatch/rehearse";
import { scanProjects } from "@/lib/projects/scan";
import { openQuestionFor } from "@/lib/questions/open";
import { readFact } from "@/lib/store/facts";
import { type Finding, finding } from "./finding";

export type RehearsalWish = Attendance & { project?: string };

/** Has the dispatcher rehearse one project or all that it can work in, and reports each part. */
export async function rehearseProjects(chief: Chief, wish: RehearsalWish, inUse: Set<string>): Promise<Finding[]> {
  const wanted = (name: string) => wish.project === undefined || name === wish.project;
  const scans = (await scanProjects(chief, wanted)).filter(({ name }) => wanted(name));
  const findings: Finding[] = [];
  if (dispatcherPresence(chief) !== "scheduled") {
    const text = "It ran in this shell, whose PATH and variables may differ from a night's.";
    findings.push(finding("rehearsal", "warning", text, "Start Chief as it will run at night, and rehearse again."));
  }
  for (const { name, problem } of scans) {
    const failure = wish.project !== undefined || inUse.has(name) ? "fault" : "warning";
    if (problem) {
      findings.push(finding(`rehearsal of ${name}`, failure, "It cannot begin until the project's problem is fixed."));
      continue;
    }
    wish.warn(`Rehearsing ${name}`);
    await dispatchNow(chief, "rehearse", wish, name);
    const parts = readFact(chief, "rehearsals")?.[name]?.parts ?? [];
    for (const { name: part, ok, detail } of parts) {
      const again = `Mend that, then run \`chief doctor --rehearse ${name}\`.`;
      findings.push(finding(`rehearsal of ${name}: ${part}`, ok ? "ok" : failure, detail, ok ? null : again));
    }
    findings.push(...offeredGrant(chief, name));
  }
  return findings;
}

function offeredGrant(chief: Chief, project: string): Finding[] {
  const question = openQuestionFor(chief, rehearsalCause(project));
  const grant = question?.options.find(({ key }) => key === "grant");
  if (!question || !grant) return [];
  const fix = `If the project needs that and it holds no secret, run \`chief answer ${question.id} grant\`.`;
  return [finding(`rehearsal of ${project}: grant`, "warning", `${grant.label}?`, fix)];
}
