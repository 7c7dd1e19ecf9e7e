import { scanProjects } from "@/lib/changes";
import { rootProblems } from "@/lib/projects";
import { readFact } from "@/lib/store";
import type { GitState } from "@/lib/types";
import { printIfJsonOrEmpty, printMessage, printTable } from "./output";
import { openForCommand } from "./session";

function apart(git: GitState | null): string | undefined {
  const { name, ahead, behind } = git?.upstream ?? {};
  return ahead && behind ? `${ahead} ahead of ${name} and ${behind} behind` : undefined;
}

export async function projects(options: { json?: boolean }): Promise<void> {
  const chief = openForCommand();
  const scanned = await scanProjects(chief);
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
  printTable(
    ["project", "branch", "edits", "status"],
    scanned.map(({ name, branch, git, problem, status }) => [
      name,
      [branch, apart(git), fetchFailures?.[name] && "its fetch fails"].filter(Boolean).join(", "),
      String(git?.changes ?? ""),
      problem ? `Problem: ${problem}` : status.summary,
    ]),
  );
}
