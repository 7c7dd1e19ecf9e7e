import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/text";
import { openPage, settle } from "../browser";
import { chiefWith, START } from "../chief";
import { type ResultRow, wholeNumber } from "../measure";
import { sampleOrders } from "../orders";
import { type Bench, serve } from "../site";
import { usageOf } from "../usage";

const MAX_MEGABYTES = 200;
const MAX_PERCENT = 1;

/** `chief start` with ten projects and 150 orders, after a visit to its main pages and with the tab closed. */
export async function benchIdle(bench: Bench): Promise<ResultRow[]> {
  const { pid, link } = await serve(bench, chiefWith(bench, sampleOrders(150)), START);
  const page = await openPage(bench, link);
  for (const path of ["/queue", "/log", "/projects"]) await page.goto(new URL(path, link).href);
  await settle(page);
  await page.close();

  const before = await usageOf(pid);
  await sleep(bench.idleSeconds * SECOND, undefined, { signal: bench.signal });
  const { megabytes, cpuSeconds } = await usageOf(pid);
  const percent = (100 * (cpuSeconds - before.cpuSeconds)) / bench.idleSeconds;
  const alone = { against: "", result: "" };
  return [
    {
      ...alone,
      what: "Idle memory, all processes",
      chief: `${wholeNumber(megabytes)} MB`,
      target: `under ${MAX_MEGABYTES} MB`,
      met: megabytes < MAX_MEGABYTES,
    },
    {
      ...alone,
      what: `Idle processor, over ${bench.idleSeconds} s`,
      chief: `${percent.toFixed(2)}% of a core`,
      target: `under ${MAX_PERCENT}%`,
      met: percent < MAX_PERCENT,
    },
  ];
}
