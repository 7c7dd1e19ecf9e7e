import { scanProjects } from "@/lib/changes";
import { settingsOf } from "@/lib/config";
import { rootProblems } from "@/lib/projects";
import { readFact } from "@/lib/store";
import { shortSha } from "@/lib/text";
import type { GitState, ProjectScan } from "@/lib/types";
import { type LiveView, liveOf } from "@/lib/views";
import { printIfJsonOrEmpty, printMessage, printTable } from "./output";
import { openForCommand } from "./session";

function apart(git: GitState | null): string | undefined {
  const { name, ahead, behind } = git?.upstream ?? {};
  return ahead && behind ? `${ahead} ahead of ${name} and ${behind} behind` : undefined;
}

function liveText(live: LiveView): string {
  if (!live) return "";
  const what = live.how === "unknown" ? "unknown" : `${shortSha(live.commit ?? "nothing")} ${live.how}`;
  return [what, live.gap?.notLive && `${live.gap.notLive} behind`, live.failing.length && "a probe fails"]
    .filter(Boolean)
    .join(", ");
}

export async function projects(options: { json?: boolean }): Promise<void> {
  const chief = openForCommand();
  const withLive = async (scan: ProjectScan) => ({
    ...scan,
    live: await liveOf(chief, scan, settingsOf(chief.config(), scan.name)),
  });
  const scanned = await Promise.all((await scanProjects(chief)).map(withLive));
  for (const problem of rootProblems(chief.config())) printMessage(problem);
  if (
    printIfJsonOrEmpty(
      scanned,
      options,
      `No projects yet. Put \`roots: [~/code]\` into ${chief.home.config}, or run \`chief start\`.`,
    )
  )
    return;
  const fetchFailures = readFact(chief, "fetch-failures");
  const anyShips = scanned.some(({ live }) => live);
  printTable(
    ["project", "branch", "edits", ...(anyShips ? ["live"] : []), "status"],
    scanned.map(({ name, branch, git, problem, status, live }) => [
      name,
      [branch, apart(git), fetchFailures?.[name] && "its fetch fails"].filter(Boolean).join(", "),
      String(git?.changes ?? ""),
      ...(anyShips ? [liveText(live)] : []),
      problem ? `Problem: ${problem}` : status.summary,
    ]),
  );
}
