import { execFileSync } from "node:child_process";
import { arch, availableParallelism, cpus, release, totalmem, type } from "node:os";
import { BACKLOG_VERSION } from "./backlog";
import { type ResultRow, wholeNumber } from "./measure";

export function report(rows: ResultRow[], reps: number, load: number): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const head = ["Measure", "Chief", "Compared with", "Result", "Target", "Verdict"];
  const git = execFileSync("git", ["--version"], { encoding: "utf8" }).trim().replace(" version", "");
  return [
    line(head),
    line(head.map(() => "---")),
    ...rows.map((row) =>
      line([row.what, row.chief, row.against, row.result, row.target, row.met ? "met" : "**missed**"]),
    ),
    "",
    `Medians of ${reps}, after one round to warm up; idle is measured once. The load average was ${load.toFixed(1)} at the start.`,
    `${cpus()[0]?.model}, ${availableParallelism()} cores, ${wholeNumber(totalmem() / 2 ** 30)} GB, ${type()} ${release()} (${arch()}).`,
    `Node ${process.versions.node}, ${git}, Backlog.md ${BACKLOG_VERSION}.`,
  ].join("\n");
}
