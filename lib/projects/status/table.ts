import { meansFinished, plainText } from "@/lib/text";
import { type Entry, isList, type Topic, topicOf } from "./topics";

/** What one row of a table says. `header` is the table's first row, and may be this one. */
export function rowEntries(row: string[], header: string[], section: Topic | null): Entry[] {
  const cells = row.map(plainText);
  const [first = "", second = ""] = cells;
  const columns = header.map((cell) => topicOf(plainText(cell)));

  // | Status | Next | Blockers |
  if (columns.some((topic) => topic !== "past" && isList(topic)) && columns.filter(Boolean).length > 1) {
    return row === header ? [] : cells.flatMap((cell, at) => (columns[at] ? entries(columns[at], cell) : []));
  }
  // | Status | Beta |, which may stand in the header for want of one.
  const named = topicOf(first);
  if (row === header)
    return named === "summary" && row.length === 2 && !COLUMN_NAME.test(second) ? entries(named, second) : [];
  if (named && !isList(section)) return entries(named, second);

  if (!isList(section)) return [{ topic: section, text: cells.filter(Boolean).join(": "), listed: true }];
  const task = cells.find((cell) => /\p{L}/u.test(cell) && !/^(high|medium|low|\p{L}{1,3}-?\d+)$/iu.test(cell));
  return task && !cells.some(meansFinished) ? entries(section, task) : [];
}

const COLUMN_NAME = /^(notes?|details?|count|meaning|description|items?|tasks?|features?|value)$/i;

function entries(topic: Topic | null, cell: string): Entry[] {
  return cell.split(/<br ?\/?>/i).map((text) => ({ topic, text: text.trim(), listed: false }));
}
