import { randomBytes } from "node:crypto";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Home } from "@/lib/home/paths";
import { normalizeBody, normalizeTitle } from "@/lib/orders/format/normalize";
import { checkSize } from "@/lib/orders/limits";
import { ARTS, PRIOS } from "@/lib/orders/types";

/** All that a proposal can say. Any other key, such as a claim to be approved, is ignored. */
export const proposalSchema = z.object({
  project: z.string().min(1),
  title: z.string(),
  body: z.string().default(""),
  prio: z.enum(PRIOS).default("medium"),
  /** Only a suggestion. */
  art: z.enum(ARTS).optional(),
  origin: z.string().max(200).default("the mailbox"),
});

export type Proposal = z.input<typeof proposalSchema>;

/** Writes a proposal to the mailbox, whole or not at all, and returns its file name. It needs no database. */
export function propose(home: Home, proposal: Proposal): string {
  checkSize({ title: normalizeTitle(proposal.title), body: normalizeBody(proposal.body ?? ""), fields: {} });
  mkdirSync(home.mailbox, { recursive: true });
  const name = `${Date.now()}-${randomBytes(6).toString("hex")}.json`;
  const partial = join(home.mailbox, `.${name}.partial`);
  writeFileSync(partial, `${JSON.stringify(proposal, null, 2)}\n`, { flag: "wx", flush: true });
  renameSync(partial, join(home.mailbox, name));
  return name;
}
