import { describeGroup, notesAsLines } from "@/lib/display";
import { reportSetAside } from "@/lib/intake";
import { getOrder } from "@/lib/orders";
import { projectNamed } from "@/lib/projects";
import { listClosed, listQueue, listQueueBriefly, loadWorld, suggestDrops, viewOrder } from "@/lib/queue";
import {
  describeCost,
  evidenceOf,
  getRun,
  journalOf,
  latestReport,
  pullRequestOf,
  type RunEvidence,
  testEvidenceOf,
  textOfPlanning,
} from "@/lib/runs";
import { historyOf } from "@/lib/store";
import { shortSha } from "@/lib/text";
import type { OrderState, TestResults } from "@/lib/types";
import { readHistory } from "@/lib/views";
import { indent, print, printIfJsonOrEmpty, printJson, printMessage, printTable } from "./output";
import { openForCommand } from "./session";

const COLOURS: Partial<Record<OrderState, "green" | "yellow" | "magenta" | "cyan">> = {
  approved: "green",
  held: "yellow",
  "needs-you": "magenta",
  running: "cyan",
};

export function list(options: { all?: boolean; project?: string; json?: boolean }): void {
  const chief = openForCommand();
  for (const report of reportSetAside(chief)) printMessage(report);
  const world = loadWorld(chief);
  const open = (options.json ? listQueue : listQueueBriefly)(chief, world);
  const every = [...open, ...(options.all ? listClosed(chief, world) : [])];
  const project = options.project && projectNamed(chief.config(), chief.home, options.project);
  const orders = project ? every.filter((order) => order.project === project) : every;
  if (
    printIfJsonOrEmpty(orders, options, 'The queue is empty. Add an order with `chief add "title"` or `chief import`.')
  )
    return;
  printTable(
    ["#", "id", "art", "prio", "state", "title", "what happens next"],
    orders.map((order) => [
      String(order.rank ?? ""),
      order.id,
      order.art,
      order.prio,
      order.state,
      order.title,
      order.next,
    ]),
    (cell, column) => (column === 4 ? COLOURS[cell as OrderState] : undefined),
  );
}

export function sweep(options: { json?: boolean }): void {
  const chief = openForCommand();
  const suggestions = suggestDrops(chief, loadWorld(chief));
  if (printIfJsonOrEmpty(suggestions, options, "Sweep has nothing to suggest.")) return;
  printTable(
    ["id", "why you may want to drop it"],
    suggestions.map(({ id, why }) => [id, why]),
  );
  printMessage("Nothing was changed. `chief drop ID` accepts a suggestion, and `chief reopen ID` takes that back.");
}

const NOT_MEASURED: TestResults = { proof: "unknown", broken: [] };

export function show(id: string, options: { json?: boolean }): void {
  const chief = openForCommand();
  const order = viewOrder(chief, id);
  const evidence = order.run === null ? null : evidenceOf(chief, order.run);
  const history = historyOf(chief, order.id).map(({ at, actor, type, data }) => ({ at, actor, type, data }));
  const measured = order.run === null ? null : testEvidenceOf(journalOf(chief, order.run), getRun(chief, order.run));
  const pr = pullRequestOf(order.run === null ? undefined : getRun(chief, order.run));
  const report = latestReport(chief, getOrder(chief, order.id));
  if (options.json) {
    const { caveats = [], ownerSteps = [] } = evidence ?? {};
    printJson({ ...order, report, pr, tests: measured?.tests ?? NOT_MEASURED, caveats, ownerSteps, evidence, history });
    return;
  }

  const { art, prio, state, branch, commit, origin } = order;
  const facts = Object.entries({
    ...order.fields,
    group: order.group ? `${order.group.name} (${describeGroup(order.group)})` : order.fields.group,
    art,
    prio,
    state,
    rank: order.rank && `${order.rank} (${order.why})`,
    branch,
    commit,
    "pull request": pr && `${pr.url} (${pr.state})`,
    checks: pr?.checks.map(({ name, state }) => `${name} (${state})`).join(", "),
    origin,
  });
  const parts = [
    `${order.id}: ${order.title}`,
    facts.flatMap(([name, value]) => (value ? `${name}: ${value}` : [])).join("\n"),
    order.body,
    order.notes.map((note) => `Note: ${note}`).join("\n"),
    `Next: ${order.next}`,
    evidence && textOfPlanning(journalOf(chief, evidence.id)),
    report && `Report:\n${report}`,
    evidence && notesAsLines(evidence).join("\n"),
    measured && `Tests: ${measured.summary}`,
    evidence &&
      `Run ${evidence.id}, cost ${describeCost(evidence)}:\n${indent(evidence.stages.map(stageText).join("\n"))}`,
    evidence?.status !== "done" && evidence?.handoff && `Handoff:\n${indent(evidence.handoff)}`,
    `History:\n${readHistory(chief, order.id)
      .reverse()
      .map(({ when, who, what }) => `  ${when}  ${who}: ${what}`)
      .join("\n")}`,
  ];
  print(parts.filter(Boolean).join("\n\n"));
}

const RESULT_WORDS: Record<string, string> = {
  ruling: "your answer",
  amended: "updated",
  ask: "asked you",
  again: "repeated",
};

const MEASURE_WORDS: Record<string, string> = { pass: "measured", skipped: "no result" };

function stageText(stage: RunEvidence["stages"][number]): string {
  const details = [
    ...(stage.findings ?? []).map((finding) => `[${finding.severity}] ${finding.text}`),
    ...(stage.probes ?? []).map(
      (probe) =>
        `${probe.ok ? "passed" : "failed"} at ${new Date(probe.at).toISOString()}: ${probe.target} (${probe.answer})`,
    ),
    ...(stage.output ? stage.output.split("\n").slice(-6) : []),
  ];
  const about = [stage.result !== "amended" && stage.commit && shortSha(stage.commit), stage.summary]
    .filter(Boolean)
    .join(" ");
  const result = (stage.tests ? MEASURE_WORDS : RESULT_WORDS)[stage.result] ?? stage.result;
  return [
    `${stage.release ? `release ${stage.release}, ` : ""}${stage.label}: ${result}${about && `. ${about}`}`,
    ...details.map((line) => indent(line, "    ")),
  ].join("\n");
}
