import { and, eq } from "drizzle-orm";
import { orders, type Run } from "@/db";
import { importMailbox, propose } from "@/lib/intake";
import type { ProjectContext } from "@/lib/jobs";
import { isRehearsal } from "@/lib/runs";
import { tailOf } from "@/lib/text";

const ORIGIN = "a flaky check";

/** Proposes one order for a project. Another comes only if that one is done and the check is flaky again. */
export function proposeFlakyFix({ chief, project, run }: ProjectContext & { run?: Run }, failure: string): void {
  if (isRehearsal(run)) return;
  // An earlier proposal may still wait in the mailbox.
  importMailbox(chief);
  const earlier = chief.db
    .select({ closed: orders.closed })
    .from(orders)
    .where(and(eq(orders.project, project), eq(orders.origin, ORIGIN)))
    .all();
  if (earlier.some(({ closed }) => closed !== "done")) return;
  const body = [
    "The check failed and then passed on the same files. Find the cause, and remove it without weakening a test.",
    "This is the run that failed:",
    tailOf(failure, 4000).replace(/^/gm, "    "),
  ].join("\n\n");
  propose(chief.home, { project, title: "Fix the flaky check", body, origin: ORIGIN });
  importMailbox(chief);
}
