import { type Consequences, consequencesOfRun, type GoingAlong, goingAlong, LATER_COMMITS } from "@/lib/actions";
import { getOrder } from "@/lib/orders";
import { latestRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { indent, printMessage } from "./output";

export function alongText({ text, commits }: GoingAlong): string {
  return [text, ...commits.map((line) => indent(line))].join("\n");
}

/** Says what a command has set off, and what else goes out with these orders. */
export async function printConsequences(chief: Chief, { text, releases }: Consequences, ids: string[]): Promise<void> {
  if (text) printMessage(text);
  for (const along of await goingAlong(chief, releases, ids)) printMessage(alongText(along));
  if (releases.length) printMessage(LATER_COMMITS.go);
}

export async function printConsequencesOfRun(chief: Chief, id: string): Promise<void> {
  const order = getOrder(chief, id);
  const run = latestRun(chief, order);
  if (run) await printConsequences(chief, consequencesOfRun(chief, run), [id, order.reverts?.order ?? id]);
}
