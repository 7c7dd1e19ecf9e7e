import type { Page } from "@playwright/test";
import { backlogWith, serveBacklog } from "../backlog";
import { openPage, paintedAt, type ReadyElement, settle, timeLoad } from "../browser";
import { chiefWith, START } from "../chief";
import { fasterThanBacklog, type ResultRow, sideBySide, wholeNumber } from "../measure";
import { sampleOrders } from "../orders";
import { type Bench, serve } from "../site";

const TARGETS = [
  { count: 150, load: 3, prio: 3 },
  { count: 5000, load: 25, prio: 30 },
];

/** Chief's rows come with the HTML, but the first takes the focus only once keys work, as Backlog.md's do when drawn. */
const OUR_ROW = "[data-order]:focus";
const THEIR_ROW = "tbody tr";

export async function benchQueue(bench: Bench): Promise<ResultRow[]> {
  const rows: ResultRow[] = [];
  for (const { count, ...target } of TARGETS) {
    const orders = sampleOrders(count);
    const ours = await openPage(bench, (await serve(bench, chiefWith(bench, orders), START)).link);
    const theirs = await openPage(bench, `${(await serveBacklog(bench, backlogWith(bench, orders))).link}/tasks`);
    const load = await sideBySide(
      bench.reps,
      () => timeLoad(ours, new URL("/queue", ours.url()), { selector: OUR_ROW }),
      () => timeLoad(theirs, new URL("/tasks", theirs.url()), { selector: THEIR_ROW }),
    );
    await theirs.locator(THEIR_ROW).first().click();
    const prio = await sideBySide(
      bench.reps,
      () => changeOurs(ours),
      () => changeTheirs(theirs),
    );
    rows.push(
      fasterThanBacklog(`Queue loaded and painted, ${wholeNumber(count)} orders`, load, target.load),
      fasterThanBacklog(`Prio changed, saved and painted, ${wholeNumber(count)} orders`, prio, target.prio),
    );
    await Promise.all([ours.close(), theirs.close()]);
  }
  return rows;
}

async function changeOurs(page: Page): Promise<number> {
  const selector = '[data-order][aria-current] [aria-label="prio"] [aria-pressed="true"]';
  const text = (await page.locator(selector).textContent()) === "low" ? "high" : "low";
  const button = page.locator('[data-order][aria-current] [aria-label="prio"] button', { hasText: text });
  return timeChange(page, "click", () => button.click(), { selector, text });
}

/** The task's dialog is already open, and opening it is not counted. */
async function changeTheirs(page: Page): Promise<number> {
  const select = page.locator('[role="dialog"] select:has(option[value="low"])');
  const text = (await select.inputValue()) === "low" ? "High" : "Low";
  return timeChange(page, "change", () => select.selectOption({ label: text }), { selector: THEIR_ROW, text });
}

/** From the input event until the server has said that it is saved and the row shows it. */
async function timeChange(page: Page, event: string, act: () => Promise<unknown>, sign: ReadyElement): Promise<number> {
  const input = await page.evaluateHandle((type) => {
    const seen = { at: Number.NaN };
    addEventListener(type, ({ timeStamp }) => Object.assign(seen, { at: timeStamp }), { capture: true, once: true });
    return seen;
  }, event);
  const [response] = await Promise.all([page.waitForResponse((each) => each.request().method() !== "GET"), act()]);
  if (!response.ok()) throw new Error(`${response.url()} answered ${response.status()}.`);
  const time = (await paintedAt(page, sign)) - (await input.jsonValue()).at;
  await settle(page);
  return time;
}
