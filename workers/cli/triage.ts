import { editOrders, type OrderEdit, type TriageAction, triage } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { getOrder, parseDate } from "@/lib/orders";
import { loadWorld, viewOrder } from "@/lib/queue";
import type { Chief } from "@/lib/store";
import { print } from "./output";
import { openForCommand } from "./session";

export function printNext(chief: Chief, ids: string[]): void {
  const world = loadWorld(chief);
  for (const order of ids.map((id) => viewOrder(chief, id, world))) print(`${order.id}: ${order.next}`);
}

export function set(id: string, { field = [], ...edit }: OrderEdit & { field?: string[] }): void {
  const chief = openForCommand();
  const pairs = field.map(
    (pair) => /^([^=]+)=(.*)$/s.exec(pair) ?? refuse(`Write a field as name=value, not "${pair}".`),
  );
  const fields = Object.fromEntries(pairs.map(([, name = "", value = ""]) => [name.trim().toLowerCase(), value]));
  chief.write(() => editOrders(chief, [{ id }], { ...edit, fields: { ...getOrder(chief, id).fields, ...fields } }));
  printNext(chief, [id]);
}

export function mark(verdict: TriageAction["verdict"], ids: string[], options: { until?: string } = {}): void {
  const chief = openForCommand();
  const day =
    options.until && (parseDate(options.until) ?? refuse(`Write the day as YYYY-MM-DD, not "${options.until}".`));
  const until = day ? new Date(`${day}T00:00`).getTime() : undefined;
  triage(
    chief,
    ids.map((id) => ({ id })),
    verdict === "hold" ? { verdict, until } : { verdict },
  );
  printNext(chief, ids);
}

function refuse(message: string): never {
  throw new ChiefError("invalid", message);
}
