import { eq } from "drizzle-orm";
import { questions } from "@/db";
import { outageCause, outageQuestion, raiseQuestion, withdrawQuestion } from "@/lib/questions";
import type { World } from "@/lib/queue";
import { awaitsRelease } from "@/lib/runs";
import { type Chief, changeOutage, endOutage, isOutageOverdue, listOutages, OUTAGE_ASK_AFTER } from "@/lib/store";
import { DAY, tailOf } from "@/lib/text";
import { OUTAGE_CAUSE } from "@/lib/types";

/** Asks once about an outage that waiting has not ended, and takes the question back when it is over. */
export function askAboutOutages(chief: Chief, world: World): void {
  const runs = [...world.runs.values()];
  const details = new Map<string, string[]>();
  const open = new Map(world.questions.map((question) => [question.cause, question.id]));
  for (const outage of listOutages(world.outages)) {
    const waiting = runs
      .filter((run) => (awaitsRelease(run) ? world.releases.get(run.project) : run)?.waiting?.outage === outage.key)
      .map((run) => run.orderId);
    const cause = outageCause(outage);
    const stillAsked = outage.askedAt !== undefined && open.has(cause);
    if (waiting.length === 0 && !stillAsked) {
      // Nothing has tried for a long time, so nothing is known any more.
      if (world.now - outage.retryAt > OUTAGE_ASK_AFTER / 4) endOutage(chief, outage.key);
      continue;
    }
    if (outage.answeredAt !== undefined || !isOutageOverdue(outage, world.now)) continue;
    // The owner has already answered a question about it.
    if (!stillAsked && outage.askedAt !== undefined && world.now - outage.askedAt < DAY) continue;
    open.set(cause, raiseQuestion(chief, outageQuestion(outage, world.now), waiting));
    if (!stillAsked) changeOutage(chief, outage.key, { askedAt: world.now });
    details.getOrInsert(cause, []).push(`${outage.reason}:\n${tailOf(outage.detail, 600)}`);
  }
  for (const [cause, id] of open) {
    const detail = details.get(cause)?.join("\n\n");
    if (!cause.startsWith(OUTAGE_CAUSE) || detail === world.questions.find((each) => each.id === id)?.detail) continue;
    if (detail) chief.db.update(questions).set({ detail }).where(eq(questions.id, id)).run();
    else withdrawQuestion(chief, id);
  }
}
