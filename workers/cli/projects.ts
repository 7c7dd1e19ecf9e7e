import { rootProblems } from "@/lib/projects/discover";
import { scanProjects } from "@/lib/projects/scan";
import { printedAsIs, printTable, say } from "./output";
import { open } from "./session";

export async function projects(options: { json?: boolean }): Promise<void> {
  const chief = open();
  const scanned = await scanProjects(chief);
  for (const problem of rootProblems(chief.config())) say(problem);
  if (
    printedAsIs(
      scanned,
      options,
      `No projects yet. Put \`roots: [~/code]\` into ${chief.home.config}, or run \`chief start\`.`,
    )
  )
    return;
  printTable(
    ["project", "branch", "edits", "status"],
    scanned.map(({ name, branch, git, problem, status }) => [
      name,
      branch ?? "",
      String(git?.changes ?? ""),
      problem ? `Problem: ${problem}` : status.summary,
    ]),
  );
}
