/** Who makes a change. Anyone may write to the mailbox, so it stands for whoever did. */
export type Actor = "dashboard" | "cli" | "mcp" | "mail" | "mailbox" | "dispatcher";

/** Only the owner can use these two. 0.1.0 did not tell them apart. */
export function isOwner(actor: Actor | "owner" | "chief"): boolean {
  return actor === "dashboard" || actor === "cli" || actor === "owner";
}
