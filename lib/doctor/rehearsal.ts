import type { Question } from "@/db";
import { scanProjects } from "@/lib/changes";
import { dispatchNow, type WaitOptions } from "@/lib/dispatch";
import { describeSetups } from "@/lib/display";
import { openQuestions } from "@/lib/questions";
import { type Chief, dispatcherPresence, readFact } from "@/lib/store";
import { type Diagnosis, diagnosis } from "./diagnosis";

export type RehearsalRequest = WaitOptions & { project?: string };

/** Has the dispatcher rehearse one project or all that it can work in, and reports each part. */
export async function rehearseProjects(
  chief: Chief,
  rehearsalRequest: RehearsalRequest,
  inUse: Set<string>,
): Promise<Diagnosis[]> {
  const wanted = (name: string) => rehearsalRequest.project === undefined || name === rehearsalRequest.project;
  const scans = (await scanProjects(chief, wanted)).filter(({ name }) => wanted(name));
  const diagnoses: Diagnosis[] = [];
  if (dispatcherPresence(chief) !== "scheduled") {
    const text = "It ran in this shell, whose PATH and variables may differ from a night's.";
    diagnoses.push(diagnosis("rehearsal", "warning", text, "Start Chief as it will run at night, and rehearse again."));
  }
  for (const { name, problem } of scans) {
    const failure = rehearsalRequest.project !== undefined || inUse.has(name) ? "fault" : "warning";
    if (problem) {
      diagnoses.push(
        diagnosis(`rehearsal of ${name}`, failure, "It cannot begin until the project's problem is fixed."),
      );
      continue;
    }
    // Each rehearsal costs money and may ask, which a repo that merely lies under a root is not worth.
    if (failure === "warning") {
      const text = "It was left out, as the config does not name it and it has no approved order.";
      diagnoses.push(diagnosis(`rehearsal of ${name}`, "warning", text, `Run \`chief doctor --rehearse ${name}\`.`));
      continue;
    }
    rehearsalRequest.warn(`Rehearsing ${name}`);
    await dispatchNow(chief, "rehearse", rehearsalRequest, name);
    const { parts = [], setups = [] } = readFact(chief, "rehearsals")?.[name] ?? {};
    const open = openQuestions(chief);
    const again = `run \`chief doctor --rehearse ${name}\``;
    for (const { name: part, ok, warning, detail, asked } of parts) {
      const question = open.find(({ id }) => id === asked);
      const answer = question && `Answer question ${question.id}, which \`chief needs\` shows`;
      const fix = ok ? null : `${answer ?? "Fix that"}, then ${again}.`;
      diagnoses.push(
        diagnosis(`rehearsal of ${name}: ${part}`, ok ? (warning ? "warning" : "ok") : "fault", detail, fix),
      );
    }
    for (const { who, loaded, leftOut } of describeSetups(setups)) {
      const lines = [
        `Loaded: ${loaded.map(({ label }) => label).join(", ") || "nothing"}.`,
        ...leftOut.map(({ label, note }) => `Left out: ${label}. ${note}`),
      ];
      diagnoses.push(diagnosis(`rehearsal of ${name}: your set-up for ${who}`, "ok", lines.join("\n")));
    }
    diagnoses.push(...open.filter(({ id }) => parts.some(({ asked }) => asked === id)).flatMap(offeredGrant(name)));
  }
  return diagnoses;
}

const offeredGrant = (project: string) => (question: Question) => {
  const grant = question.options.find(({ key }) => key === "grant");
  const fix = `If the project needs that and it holds no secret, run \`chief answer ${question.id} grant\`.`;
  return grant ? [diagnosis(`rehearsal of ${project}: grant`, "warning", `${grant.label}?`, fix)] : [];
};
