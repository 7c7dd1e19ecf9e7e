import { type Row, rowsOf } from "../columns";
import { plainText } from "../markdown/plain-text";
import type { Table } from "../markdown/types";
import { isList, type Topic, topicOf } from "../topics";
import { type Finding, found, type Place } from "./finding";

const COLUMN_NAME = /^(notes?|details?|count|meaning|description|items?|tasks?|features?|value)$/i;

/** A table has a topic in each column, a topic in each row, or a part of the project in each row. */
export function findingsOfTable(table: Table, place: Place): Finding[] {
  const header = table.header.map(plainText);
  const columns = header.map(topicOf);
  const rows = rowsOf(table);
  const areParts = rows.some(({ progress }) => progress);
  const ofCell = (topic: Topic | null | undefined, cell = "") =>
    topic ? cell.split(/<br ?\/?>/i).flatMap((text) => found(plainText(text), { ...place, topic })) : [];
  const topicOfRow = ({ cells }: Row) => topicOf(plainText(cells[0] ?? ""));

  // | Status | Next | Blockers |
  if (columns.some(isList) && columns.filter(Boolean).length > 1 && !(rows.length > 1 && areParts))
    return rows.flatMap(({ cells }) => cells.flatMap((cell, at) => ofCell(columns[at], cell)));

  // | Status | Beta |, which may stand in the header for want of one.
  const arePairs = !isList(place.topic) && columns[1] !== "summary" && rows.some(topicOfRow);
  if (header.length === 2 && (arePairs || (columns[0] === "summary" && !areParts))) {
    const inHeader = columns[0] === "summary" && !COLUMN_NAME.test(header[1] ?? "") ? ofCell("summary", header[1]) : [];
    return [...inHeader, ...rows.flatMap((row) => ofCell(topicOfRow(row), row.cells[1]))];
  }

  const within = { ...place, nested: true };
  const listsTasks = header.some((name) => /^(task|to.?do|action)s?$/i.test(name));
  return rows.flatMap(({ cells, nameAt, state, progress: known }) => {
    // A task is open in any state but a finished one.
    const progress = known ?? (listsTasks && state ? "open" : null);
    const name = plainText(cells[nameAt] ?? "");
    if (/^(total|overall)\b/i.test(name)) return [];
    if (progress === "done") return found(name, { ...within, topic: "past" }, true, progress);
    if (!progress && !isList(place.topic))
      return found(cells.map(plainText).filter(Boolean).join(": "), within, true, areParts ? "unclear" : null);
    const isBlocked = /^\P{L}*blocked/iu.test(state) && place.topic !== "blockers";
    return [
      ...(isBlocked ? found(`${name}: ${state}`, { ...place, topic: "blockers" }) : []),
      ...found(name, within, true, progress),
    ];
  });
}
