import { eq } from "drizzle-orm";
import { projects } from "@/db";
import { recordEvent } from "@/lib/store";
import { type RunContext, saveRun } from "./context";

/** Call it in the transaction that writes the landing into the journal. */
export function markLanded(ctx: RunContext, commit: string, byHand: boolean): void {
  const { chief, run } = ctx;
  saveRun(ctx, { landed: commit });
  chief.db.update(projects).set({ reconciledAt: null }).where(eq(projects.name, run.project)).run();
  recordEvent(chief, {
    actor: "chief",
    type: byHand ? "found-on-main" : "landed",
    orderId: run.orderId,
    data: { commit },
  });
}
