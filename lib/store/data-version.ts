import type { Chief } from "./chief";

/** A number that changes whenever another connection has written to the database. */
export function dataVersion(chief: Chief): number {
  return Number(chief.sqlite.pragma("data_version", { simple: true }));
}
