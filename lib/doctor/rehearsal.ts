import type { Question } from "@/db";
import { scanProjects } from "@/lib/changes";
import { type Attendance, dispatchNow } from "@/lib/dispatch";
import { openQuestions } from "@/lib/questions";
import { type Chief, dispatcherPresence, readFact } from "@/lib/store";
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
    // Each rehearsal costs money and may ask, which a repo that merely lies under a root is not worth.
    if (failure === "warning") {
      const text = "It was left out, as the config does not name it and it has no approved order.";
      findings.push(finding(`rehearsal of ${name}`, "warning", text, `Run \`chief doctor --rehearse ${name}\`.`));
      continue;
    }
    wish.warn(`Rehearsing ${name}`);
    await dispatchNow(chief, "rehearse", wish, name);
    const parts = readFact(chief, "rehearsals")?.[name]?.parts ?? [];
    const open = openQuestions(chief);
    const again = `run \`chief doctor --rehearse ${name}\``;
    for (const { name: part, ok, warning, detail, asked } of parts) {
      const question = open.find(({ id }) => id === asked);
      const answer = question && `Answer question ${question.id}, which \`chief needs\` shows`;
      const fix = ok ? null : `${answer ?? "Fix that"}, then ${again}.`;
      findings.push(finding(`rehearsal of ${name}: ${part}`, ok ? (warning ? "warning" : "ok") : "fault", detail, fix));
    }
    findings.push(...open.filter(({ id }) => parts.some(({ asked }) => asked === id)).flatMap(offeredGrant(name)));
  }
  return findings;
}

const offeredGrant = (project: string) => (question: Question) => {
  const grant = question.options.find(({ key }) => key === "grant");
  const fix = `If the project needs that and it holds no secret, run \`chief answer ${question.id} grant\`.`;
  return grant ? [finding(`rehearsal of ${project}: grant`, "warning", `${grant.label}?`, fix)] : [];
};
