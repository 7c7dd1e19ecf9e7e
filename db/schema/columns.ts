import { customType, integer, text } from "drizzle-orm/sqlite-core";
import type { Flow } from "@/lib/types";

// Times are integers, in epoch milliseconds.

export const id = () => integer().primaryKey({ autoIncrement: true });
export const json = <T>() => text({ mode: "json" }).$type<T>();
export const flag = () => integer({ mode: "boolean" }).notNull().default(false);

const flows = new Map<string, Flow>();

/** Thousands of runs share a few flows, so each is parsed once. */
export const flow = customType<{ data: Flow; driverData: string }>({
  dataType: () => "text",
  toDriver: (stages) => JSON.stringify(stages),
  fromDriver(text) {
    const stages: Flow = flows.get(text) ?? JSON.parse(text);
    flows.set(text, stages);
    return stages;
  },
});
