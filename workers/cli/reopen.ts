import type { Order } from "@/db";
import { restsOnWord, takeBackInMain } from "@/lib/actions";
import { triage } from "@/lib/changes";
import { getOrder } from "@/lib/orders";
import { openForCommand } from "./session";
import { printNext } from "./triage";

export async function reopen(ids: string[]): Promise<void> {
  const chief = openForCommand();
  // Of a held or dropped order, it is that mark which is meant.
  const isMarked = ({ held, closed }: Order) => held || closed === "dropped";
  const byWord = [...new Set(ids)].filter((id) => !isMarked(getOrder(chief, id)) && restsOnWord(chief, id));
  const marked = ids.filter((id) => !byWord.includes(id)).map((id) => ({ id }));
  triage(chief, marked, { verdict: "reopen" });
  for (const id of byWord) await takeBackInMain(chief, id);
  printNext(chief, ids);
}
