import { orderFile, sampleOrders } from "../orders";
import type { WideHome } from "./home";

/** By name, what is timed through one interface. Each gives its milliseconds. */
export type Trials = Record<string, (round: number) => Promise<number>>;

/** A file for one project that grows with the home, and whose orders are new in each round. */
export function fileToImport({ scale }: WideHome, round: number): string {
  const first = 100_000 + 1000 * round;
  const orders = sampleOrders(first + 15 * scale).slice(first);
  return orderFile(orders, () => ({ art: "dialog" }));
}
