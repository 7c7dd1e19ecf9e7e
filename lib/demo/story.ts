import { answerQuestion } from "@/lib/actions";
import { createOrder, editOrders, inOneAct, triage, type Verdict } from "@/lib/changes";
import { lastNight } from "@/lib/config";
import { git } from "@/lib/git";
import { propose, takeInMailbox } from "@/lib/intake";
import { openQuestions } from "@/lib/questions";
import type { Chief } from "@/lib/store";
import { DAY, HOUR, MINUTE } from "@/lib/text";
import { applyEdit } from "./edit";
import { repoOf } from "./place";
import { ORDERS, PROJECTS } from "./projects/index";
import { commitByHand } from "./repos";

/** Something that the owner did, or a cycle of the dispatcher. */
export type Scene = { at: number } & ({ act(): unknown } | { cycle: string });

type Order = (typeof ORDERS)[number];

/** The weeks before `now`, in order. */
export function storyOf(chief: Chief, folder: string, now: number): Scene[] {
  const { window } = chief.config().dispatch;
  const dusk = (nightsAgo: number): number => lastNight(window, nightsAgo ? dusk(nightsAgo - 1) : now).start;
  const dawn = lastNight(window, now).end;
  const bedtime = dusk(0) + 20 * MINUTE;
  const yesterday = dusk(0) - 2 * HOUR;
  const mark = ({ id }: Order, at: number, verdict: Verdict) => ({ at, act: () => triage(chief, [{ id }], verdict) });
  const approve = (order: Order, at: number) => mark(order, at, { verdict: "approve" });

  const fateOf = (order: Order): Scene[] => {
    const { id, fate } = order;
    switch (fate?.was) {
      case undefined:
      case "proposed":
        return [];
      case "run":
        return [approve(order, fate.nightsAgo ? dusk(fate.nightsAgo) - HOUR : bedtime)];
      case "overtaken": {
        const repo = { dir: repoOf(folder, order.project), env: chief.env };
        return [
          approve(order, yesterday),
          { at: yesterday, act: () => fate.by.map((edit) => applyEdit(repo.dir, edit)) },
          { at: bedtime, act: () => git(repo, ["commit", "--all", "--message", fate.message]) },
        ];
      }
      case "approved":
        return [approve(order, dawn)];
      case "blocked":
        return [approve(order, bedtime)];
      case "edited": {
        const body = `${order.body} ${fate.addition}`;
        return [approve(order, yesterday), { at: yesterday + HOUR, act: () => editOrders(chief, [{ id }], { body }) }];
      }
      case "held":
        return [mark(order, yesterday, { verdict: "hold", until: fate.days && midnightIn(fate.days, now) })];
      case "decided":
        return [{ at: dusk(2) - HOUR, act: () => decide(chief, id) }];
      case "dropped":
        return [mark(order, yesterday, { verdict: "drop" })];
    }
  };

  const scenes: Scene[] = [
    ...ORDERS.map((order, index) => ({
      at: dusk(order.daysOld - 1) - 11 * HOUR + index * 7 * MINUTE,
      act: () => add(chief, order, now),
    })),
    ...ORDERS.flatMap(fateOf),
    ...PROJECTS.map((project) => ({ at: yesterday, act: () => commitByHand(folder, chief.env, project, yesterday) })),
    ...[4, 3, 2, 1].map((nightsAgo) => ({ at: dusk(nightsAgo), cycle: `${nightsAgo + 1} nights ago` })),
    { at: dusk(0), cycle: "Last evening" },
    { at: bedtime + 5 * MINUTE, cycle: "Last night" },
  ];
  return scenes.toSorted((a, b) => a.at - b.at);
}

function midnightIn(days: number, now: number): number {
  return new Date(now + days * DAY).setHours(0, 0, 0, 0);
}

function add(chief: Chief, order: Order, now: number): void {
  const { project, slug, title, body, art = "autonomous", prio, dueInDays, fate } = order;
  if (fate?.was === "proposed") {
    propose(chief.home, { project, title, body, art, origin: fate.origin });
    takeInMailbox(chief);
    return;
  }
  const fields = { ...order.fields };
  if (dueInDays) fields.due = new Date(now + dueInDays * DAY).toISOString().slice(0, 10);
  inOneAct(chief, chief.actor, (act) =>
    createOrder(chief, act, { project, slug, title, body, art, prio, fields, origin: "the dashboard" }),
  );
}

async function decide(chief: Chief, orderId: string): Promise<void> {
  for (const { id, orders, options } of openQuestions(chief)) {
    if (orders.includes(orderId)) await answerQuestion(chief, id, { option: options[0]?.key });
  }
}
