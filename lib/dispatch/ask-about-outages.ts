import { eq } from "drizzle-orm";
import { questions } from "@/db/schema";
import type { Chief } from "@/lib/chief";
import type { World } from "@/lib/orders/world";
import { raiseQuestion } from "@/lib/questions/raise";
import { OUTAGE_CAUSE } from "@/lib/questions/types";
import { withdrawQuestion } from "@/lib/questions/withdraw";
import { outageCause, outageQuestion } from "@/lib/runs/questions/outage";
import { DAY } from "@/lib/text/duration";
import { tailOf } from "@/lib/text/words";
import { changeOutage, endOutage, listOutages, PATIENCE, waitingHasNotHelped } from "./outages";

/** Asks once about an outage that waiting has not ended, and takes the question back when it is over. */
export function askAboutOutages(chief: Chief, world: World): void {
  const runs = [...world.runs.values()];
  const details = new Map<string, string[]>();
  const open = new Map(world.questions.map((question) => [question.cause, question.id]));
  for (const outage of listOutages(world.outages)) {
    const waiting = runs.filter((run) => run.waiting?.outage === outage.key).map((run) => run.orderId);
    const cause = outageCause(outage);
    const stands = outage.askedAt !== undefined && open.has(cause);
    if (waiting.length === 0 && !stands) {
      // Nothing has tried for a long time, so nothing is known any more.
      if (world.now - outage.retryAt > PATIENCE / 4) endOutage(chief, outage.key);
      continue;
    }
    if (outage.answeredAt !== undefined || !waitingHasNotHelped(outage, world.now)) continue;
    // The owner has answered, and knows.
    if (!stands && outage.askedAt !== undefined && world.now - outage.askedAt < DAY) continue;
    open.set(cause, raiseQuestion(chief, outageQuestion(outage, world.now), waiting));
    if (!stands) changeOutage(chief, outage.key, { askedAt: world.now });
    details.set(cause, [...(details.get(cause) ?? []), `${outage.reason}:\n${tailOf(outage.detail, 600)}`]);
  }
  for (const [cause, id] of open) {
    const detail = details.get(cause)?.join("\n\n");
    if (!cause.startsWith(OUTAGE_CAUSE) || detail === world.questions.find((each) => each.id === id)?.detail) continue;
    if (detail) chief.db.update(questions).set({ detail }).where(eq(questions.id, id)).run();
    else withdrawQuestion(chief, id);
  }
}
