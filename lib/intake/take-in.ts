import { existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { proposals } from "@/db/schema";
import type { Chief } from "@/lib/chief";
import { errorCode } from "@/lib/errors";
import { inOneAct } from "@/lib/orders/change";
import { createOrder } from "@/lib/orders/create";
import { readTextFile } from "@/lib/text/read-file";
import { proposalSchema } from "./mailbox";

/** The order that a mailbox file has become. */
export function orderFrom(chief: Chief, file: string): string | undefined {
  return chief.db.select().from(proposals).where(eq(proposals.file, file)).get()?.orderId;
}

/** Turns each proposal into a dialog order, exactly once. */
export function takeInMailbox(chief: Chief): void {
  const { mailbox } = chief.home;
  const files = existsSync(mailbox)
    ? readdirSync(mailbox)
        .filter((name) => /^[^.].*\.json$/.test(name))
        .sort()
    : [];
  if (files.length === 0) return;
  inOneAct(chief, "mailbox", (act) => {
    for (const file of files.filter((name) => orderFrom(chief, name) === undefined)) {
      const { art, ...proposal } = proposalSchema.parse(JSON.parse(readTextFile(join(mailbox, file), 2 ** 20)));
      const notes = art && art !== "dialog" ? [`Proposed as ${art}; only you can make it that.`] : [];
      const order = createOrder(chief, act, { ...proposal, notes });
      chief.db.insert(proposals).values({ file, orderId: order.id }).run();
    }
  });
  mkdirSync(join(mailbox, "taken"), { recursive: true });
  for (const file of files) {
    try {
      renameSync(join(mailbox, file), join(mailbox, "taken", file));
    } catch (error) {
      if (errorCode(error) !== "ENOENT") throw error;
    }
  }
}
