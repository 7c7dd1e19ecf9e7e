import { answerQuestion, startNow } from "@/lib/actions";
import { createOrder, editOrders, inBatch, type TriageAction, triage } from "@/lib/changes";
import { editConfig, lastNight } from "@/lib/config";
import { commentsAsText, writeAttachments } from "@/lib/display";
import { git } from "@/lib/git";
import { importMailbox, importTasks, propose } from "@/lib/intake";
import { attachedFile, storeAttachment } from "@/lib/orders";
import { readTaskFile, stampOfTaskFile } from "@/lib/projects";
import { openQuestions } from "@/lib/questions";
import { loadWorld } from "@/lib/queue";
import type { Chief } from "@/lib/store";
import { DAY, HOUR, MINUTE } from "@/lib/text";
import { markDigest, readDigest } from "@/lib/views";
import { applyDemoEdit } from "./edit";
import { demoRepoPath } from "./home";
import { ORDERS, PROJECTS } from "./projects/index";
import { commitByHand } from "./repos";
import type { DemoProject } from "./types";

/** Something that the owner did, or a cycle of the dispatcher. */
export type DemoEvent = { at: number } & ({ act(): unknown } | { cycle: string });

type Order = (typeof ORDERS)[number];

/** The weeks before `now`, in order. */
export function demoTimeline(chief: Chief, folder: string, now: number, browser?: string): DemoEvent[] {
  const { window } = chief.config().dispatch;
  const nightStart = (nightsAgo: number): number =>
    lastNight(window, nightsAgo ? nightStart(nightsAgo - 1) : now).start;
  const nightEnd = lastNight(window, now).end;
  const approvalTime = nightStart(0) + 20 * MINUTE;
  const yesterday = nightStart(0) - 2 * HOUR;
  const mark = ({ id }: Order, at: number, verdict: TriageAction) => ({
    at,
    act: () => triage(chief, [{ id }], verdict),
  });
  const approve = (order: Order, at: number) => mark(order, at, { verdict: "approve" });

  const fateOf = (order: Order): DemoEvent[] => {
    const { id, history } = order;
    switch (history?.was) {
      case undefined:
      case "proposed":
        return [];
      case "run":
        return [approve(order, history.nightsAgo ? nightStart(history.nightsAgo) - HOUR : approvalTime)];
      case "overtaken": {
        const repo = { dir: demoRepoPath(folder, order.project), env: chief.env };
        return [
          approve(order, yesterday),
          { at: yesterday, act: () => history.by.map((edit) => applyDemoEdit(repo.dir, edit)) },
          { at: approvalTime, act: () => git(repo, ["commit", "--all", "--message", history.message]) },
        ];
      }
      case "sent-back":
        return [
          { at: nightStart(2) - HOUR, act: () => startNow(chief, { id }) },
          { at: nightStart(1) - HOUR, act: () => sendBack(chief, order) },
        ];
      case "ruled":
        return [
          approve(order, nightStart(2) - HOUR),
          { at: nightStart(1) - HOUR, act: () => decide(chief, id, "approve") },
        ];
      case "approved":
        return [approve(order, nightEnd)];
      case "refined":
        return [mark(order, approvalTime, { verdict: "refine" })];
      case "blocked":
        return [approve(order, approvalTime)];
      case "edited": {
        const body = `${order.body} ${history.addition}`;
        return [approve(order, yesterday), { at: yesterday + HOUR, act: () => editOrders(chief, [{ id }], { body }) }];
      }
      case "held":
        return [mark(order, yesterday, { verdict: "hold", until: history.days && midnightIn(history.days, now) })];
      case "decided":
        return [{ at: nightStart(2) - HOUR, act: () => decide(chief, id) }];
      case "dropped":
        return [mark(order, yesterday, { verdict: "drop" })];
    }
  };

  const scenes: DemoEvent[] = [
    ...ORDERS.map((order, index) => ({
      at: nightStart(order.daysOld - 1) - 11 * HOUR + index * 7 * MINUTE,
      act: () => add(chief, order, now),
    })),
    ...ORDERS.flatMap(fateOf),
    ...PROJECTS.map((project) => ({ at: nightStart(3) - HOUR, act: () => importAndEdit(chief, folder, project) })),
    ...PROJECTS.map((project) => ({ at: yesterday, act: () => commitByHand(folder, chief.env, project, yesterday) })),
    ...[4, 3, 2, 1].map((nightsAgo) => ({ at: nightStart(nightsAgo), cycle: `${nightsAgo + 1} nights ago` })),
    { at: yesterday, act: () => readTheDigest(chief) },
    { at: nightStart(0), cycle: "Last evening" },
    { at: approvalTime, act: () => setPreviews(chief, browser) },
    { at: approvalTime + 5 * MINUTE, cycle: "Last night" },
  ];
  return scenes.toSorted((a, b) => a.at - b.at);
}

function setPreviews({ home }: Chief, browser: string | undefined): void {
  const set = ({ name, preview: run }: DemoProject) =>
    run ? { path: ["projects", name, "preview"], value: { run, browser } } : [];
  editConfig(home, PROJECTS.flatMap(set));
}

function readTheDigest(chief: Chief): void {
  const { projects } = readDigest(chief, loadWorld(chief));
  markDigest(
    chief,
    projects.flatMap(({ changes }) => changes),
    true,
  );
}

function importAndEdit(chief: Chief, folder: string, { name, imported }: DemoProject): void {
  if (!imported) return;
  const { file, edits } = imported;
  const repo = demoRepoPath(folder, name);
  importTasks(chief, name, { file, stamp: stampOfTaskFile(repo, file), list: readTaskFile(repo, file) });
  for (const edit of edits) applyDemoEdit(repo, edit);
}

function midnightIn(days: number, now: number): number {
  return new Date(now + days * DAY).setHours(0, 0, 0, 0);
}

function add(chief: Chief, order: Order, now: number): void {
  const { project, slug, title, body, art = "autonomous", prio, dueInDays, history, attachment } = order;
  if (history?.was === "proposed") {
    propose(chief.home, { project, title, body, art, origin: history.origin });
    importMailbox(chief);
    return;
  }
  const fields = { ...order.fields };
  if (attachment)
    fields.attach = writeAttachments([
      storeAttachment(chief, attachedFile(attachment.name, Buffer.from(attachment.text))),
    ]);
  if (dueInDays) fields.due = new Date(now + dueInDays * DAY).toISOString().slice(0, 10);
  inBatch(chief, chief.actor, (act) =>
    createOrder(chief, act, { project, slug, title, body, art, prio, fields, origin: "the dashboard" }),
  );
}

async function decide(chief: Chief, orderId: string, option?: string): Promise<void> {
  for (const { id, orders, options } of openQuestions(chief)) {
    if (orders.includes(orderId)) await answerQuestion(chief, id, { option: option ?? options[0]?.key });
  }
}

async function sendBack(chief: Chief, { id, comment }: Order): Promise<void> {
  const gate = openQuestions(chief).find(({ orders }) => orders.includes(id));
  if (gate && comment)
    await answerQuestion(chief, gate.id, { option: "revise", text: commentsAsText([{ ...comment, removed: false }]) });
}
