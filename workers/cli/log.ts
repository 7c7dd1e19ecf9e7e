import { describeOutcomes, describeTests, notesAsLines, type ShownNotes } from "@/lib/display";
import { ChiefError } from "@/lib/errors";
import { describeCost, listRuns } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { formatTime, shortSha } from "@/lib/text";
import { costsIn, type LogPart, type LogRow, logQuery, readLog } from "@/lib/views";
import { print, printIfJsonOrEmpty, printJson, printMessage, printTable } from "./output";
import { openForCommand } from "./session";

const HEAD = ["started", "order", "commit", "cost", "outcome", "tests"];

type RunLine = Pick<LogRow, "started" | "order" | "commit" | "cost" | "outcome" | "tests">;
type CallsLine = Pick<LogPart["others"][number], "started" | "project" | "cost" | "title">;

const runCells = ({ started, order, commit, cost, outcome, tests }: RunLine) => [
  ...[started, order, shortSha(commit ?? ""), cost, outcome],
  tests ? describeTests(tests) : "",
];

const callsCells = ({ started, project, cost, title }: CallsLine) => [started, `(${project})`, "", cost, title, ""];

function printNotes(runs: (ShownNotes & { order: string; preview: string | null })[]): void {
  const lines = runs.flatMap((run) =>
    [run.preview ?? [], notesAsLines(run)].flat().map((line) => `${run.order} · ${line}`),
  );
  if (lines.length) print(`\n${lines.join("\n")}`);
}

export function log(options: { json?: boolean; limit: number; night?: string | true }): void {
  const chief = openForCommand();
  if (options.night) logOfNight(chief, options.night === true ? undefined : options.night, options.json);
  else latestRuns(chief, options);
}

function latestRuns(chief: Chief, options: { json?: boolean; limit: number }): void {
  const runs = listRuns(chief, { limit: options.limit });
  if (options.json) {
    printJson(runs);
    return;
  }
  const start = runs.length < options.limit ? 0 : (runs.at(-1)?.startedAt ?? 0);
  // A release's review is part of the whole cost of its newest run.
  const others = costsIn(chief, { start, end: chief.now() + 1 }).others.filter(({ release }) => release === null);
  const lines = [...runs, ...others.toReversed()]
    .sort((a, b) => b.startedAt - a.startedAt)
    .map((each) => ({ ...each, started: formatTime(each.startedAt, chief.now()), cost: describeCost(each) }));
  if (printIfJsonOrEmpty(lines, options, "Nothing has run yet.")) return;
  printTable(
    HEAD,
    lines.map((line) => ("order" in line ? runCells(line) : callsCells(line))),
  );
  printNotes(runs);
}

function logOfNight(chief: Chief, date: string | undefined, json?: boolean): void {
  if (!logQuery.safeParse({ night: date }).success)
    throw new ChiefError("invalid", `"${date}" is not a date. Give the day on which the night began, as 2027-01-31.`);
  const { day, night, dayAfter } = readLog(chief, { night: date, rows: Number.POSITIVE_INFINITY });
  const recordOf = ({ over, outcomes, costUsd, unknownCalls, rows, others }: LogPart) => ({
    ...{ over, outcomes, costUsd, unknownCalls },
    ...{ runs: rows, others },
  });
  if (json) {
    printJson({ date: day.date, night: recordOf(night), dayAfter: recordOf(dayAfter) });
    return;
  }

  const parts = Object.entries({
    [`Night of ${day.name}`]: night,
    [`The day after the night of ${day.name}`]: dayAfter,
  });
  const filled = parts.filter(([, { rows, others }]) => rows.length + others.length > 0);
  if (filled.length === 0) printMessage(`Nothing ran in the night of ${day.name}, or on the day after.`);
  for (const [index, [title, { outcomes, over, cost, rows, others }]] of filled.entries()) {
    const totals = [describeOutcomes(outcomes, over), `cost ${cost}`].filter(Boolean).join(" · ");
    print(`${index ? "\n" : ""}${title}: ${totals}`);
    printTable(HEAD, [...rows.map(runCells), ...others.map(callsCells)]);
    printNotes(rows);
  }
}
