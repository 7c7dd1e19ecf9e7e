import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Home } from "@/lib/home";
import { checkOrderSize, normalizeBody, normalizeTitle } from "@/lib/orders";
import { ARTS, PRIOS } from "@/lib/types";

const word = z.string().trim().toLowerCase();

/** All that a proposal can say. Any other key, such as a claim to be approved, is ignored. */
export const proposalSchema = z.object({
  project: z.string().min(1).max(255),
  title: z.string(),
  body: z.string().default(""),
  prio: word.pipe(z.enum(PRIOS)).catch("medium"),
  /** Only a suggestion. */
  art: word.pipe(z.enum(ARTS)).catch("dialog"),
  /** It can only add a stop, so anyone may ask for it. */
  confirm: z.union([z.boolean(), word.transform((text) => /^(yes|true|on)$/.test(text))]).catch(false),
  origin: z.string().default(""),
});

export type Proposal = Pick<z.infer<typeof proposalSchema>, "project" | "title" | "origin"> &
  Partial<z.infer<typeof proposalSchema>>;

export const takenFolder = (home: Home) => join(home.mailbox, "taken");
export const setAsideFolder = (home: Home) => join(home.mailbox, "set-aside");

/** A name without what Chief adds to it, and short enough to have that added again. */
export const stemOf = (name: string) => [...name.replace(/(\.[\da-f]{12})?\.json$/i, "")].slice(0, 50).join("");

/** The name that a proposal is known by. It has the content in it, as a script may write one file name twice. */
export function keyOf(name: string, text: string): string {
  return `${stemOf(name)}.${createHash("sha256").update(text).digest("hex").slice(0, 12)}.json`;
}

/** Writes a proposal to the mailbox, whole or not at all, and returns its key. It needs no database. */
export function propose(home: Home, proposal: Proposal): string {
  const content = { title: normalizeTitle(proposal.title), body: normalizeBody(proposal.body ?? "") };
  checkOrderSize({ ...content, fields: {} });
  const text = `${JSON.stringify({ ...proposal, ...content }, null, 2)}\n`;
  const name = keyOf(`${Date.now()}-${randomBytes(6).toString("hex")}`, text);
  const partial = join(home.mailbox, `.${name}.partial`);
  mkdirSync(home.mailbox, { recursive: true });
  try {
    writeFileSync(partial, text, { flag: "wx", flush: true });
    renameSync(partial, join(home.mailbox, name));
  } finally {
    rmSync(partial, { force: true });
  }
  return name;
}
