import { type Row, rowsOf } from "../columns";
import { newestOf, startsWithDate } from "../dates";
import { plainText } from "../markdown/plain-text";
import type { Table } from "../markdown/types";
import { saysItIsOpen } from "../progress";
import { isList, isRuledOut, type Topic, topicOf } from "../topics";
import { wordCount, wordsOf } from "../words";
import { namesNothing } from "./denials";
import { type Finding, found } from "./finding";

const COLUMN_NAME = /^(notes?|details?|count|meaning|description|items?|tasks?|features?|value)$/i;

/** The newest row of a table that has a date in each, unless it is a schedule. */
export function newestRow({ header, rows }: Table, under: Topic | null): Table["rows"][number] | undefined {
  const days = rows.map(({ cells }) => cells[0]?.replaceAll("*", "") ?? "");
  if (isList(under) || rows.length < 2 || !days.every(startsWithDate)) return undefined;
  if (/milestone|deadline|target|due|plan|decision|status|state/i.test(header.join(" "))) return undefined;
  return rows[newestOf(days)];
}

/** The cells of a table that has a topic in each column or in each row. Null for one with a part of the project in each row. */
export function fieldsOfTable(table: Table, under: Topic | null): Finding[] | null {
  const header = table.header.map(plainText);
  const columns = header.map(topicOf);
  const rows = rowsOf(table);
  const areParts = rows.some(({ progress }) => progress);
  const ofCell = (topic: Topic | null | undefined, cell = "") =>
    topic ? cell.split(/<br ?\/?>/i).flatMap((text) => found(plainText(text), topic)) : [];
  const topicOfRow = ({ cells }: Row) => topicOf(plainText(cells[0] ?? ""));

  // | Status | Next | Blockers |
  if (columns.some(isList) && columns.filter(Boolean).length > 1 && !(rows.length > 1 && areParts))
    return rows.flatMap(({ cells }) => cells.flatMap((cell, at) => ofCell(columns[at], cell)));

  // | Status | Beta |, which may stand in the header for want of one.
  const named = header.length === 2 ? rows.flatMap((row) => topicOfRow(row) ?? []) : [];
  const arePairs =
    !isList(under) && columns[1] !== "summary" && (named.includes("summary") || named.length * 2 >= rows.length);
  if (header.length !== 2 || !(arePairs || (columns[0] === "summary" && !areParts))) return null;
  const inHeader = columns[0] === "summary" && !COLUMN_NAME.test(header[1] ?? "") ? ofCell("summary", header[1]) : [];
  return [...inHeader, ...rows.flatMap((row) => ofCell(topicOfRow(row), row.cells[1]))];
}

export function findingsOfTable(table: Table, topic: Topic | null): Finding[] {
  const newest = newestRow(table, topic);
  return fieldsOfTable(newest ? { ...table, rows: [newest] } : table, topic) ?? findingsOfParts(table, topic);
}

const isNotBegun = (cell: string) => cell.length < 40 && topicOf(cell) === "next";

function findingsOfParts(table: Table, topic: Topic | null): Finding[] {
  const rows = rowsOf(table);
  const areParts = rows.some(({ progress }) => progress);
  // "Blocked by" holds the order of the tasks.
  const blockerAt = table.header.findIndex(
    (name) => topicOf(plainText(name)) === "blockers" && !/ by\b|ing$|\?/i.test(name),
  );
  const listsTasks = table.header.some((name) => /^(task|to.?do|action)s?$/i.test(name));
  const areMeasures = /^(metric|measure|kpi)s?$/i.test(table.header[0] ?? "");
  return rows.flatMap(({ cells, nameAt, state, progress }) => {
    const own = plainText(cells[nameAt] ?? "");
    // "Phase 7" has its name in the next cell.
    const named = /^(phase|step|sprint|week|milestone) [\d.]+$/i.test(own) ? plainText(cells[nameAt + 1] ?? "") : "";
    const name = wordCount(named) > 0 && named !== state ? `${own}: ${named}` : own;
    if (/^(total|overall)\b/i.test(name) || isRuledOut(wordsOf(state).split(" ")[0] ?? "")) return [];
    if (progress === "done" || (topic === "past" && progress === null)) return found(name, "past", "done");
    // A task is open in any state but a finished one, and so is a part in the project's own status.
    const isOpen =
      (listsTasks && wordCount(state) > 0) ||
      (progress === "open" &&
        !areMeasures &&
        (topic === "summary" ||
          saysItIsOpen(state) ||
          (state.startsWith("❌") && cells.map(plainText).some(isNotBegun))));
    const blocker = topic === "blockers" || blockerAt === nameAt ? "" : plainText(cells[blockerAt] ?? "");
    const isBlocked = /^\P{L}*(blocked|blockiert|bloque|заблок|阻塞)/iu.test(state) && topic !== "blockers";
    return [
      ...(isBlocked || !namesNothing(blocker)
        ? found(`${name}: ${namesNothing(blocker) ? state : blocker}`, "blockers")
        : []),
      ...found(name, topic, isOpen ? "open" : progress ? "doubtful" : areParts && !isList(topic) ? "unclear" : null),
    ];
  });
}
