import { prepareDatabase } from "@/db";
import { loadConfig } from "@/lib/config";
import { messageOf } from "@/lib/errors";
import { type Env, openHome } from "@/lib/home";
import { findOrder } from "@/lib/orders";
import { projectAt, projectNamed } from "@/lib/projects";
import { openChief, readFact } from "@/lib/store";
import type { Actor } from "@/lib/types";
import { isDuplicateNote } from "./duplicates";
import { importMailbox, orderForProposal } from "./import-mailbox";
import { type Proposal, propose } from "./mailbox";

export interface AddResult {
  /** Null while the proposal waits in the mailbox. */
  id: string | null;
  project: string;
  file: string;
  /** What became of it, for whoever proposed it. */
  message: string;
}

/** Proposes an order from a shell or an agent. The project defaults to the one that `folder` is in. */
export async function addProposal(
  env: Env,
  actor: "mcp" | "mailbox",
  folder: string,
  proposal: Omit<Proposal, "project"> & { project?: string },
): Promise<AddResult> {
  const home = openHome(env);
  const config = loadConfig(home);
  const project =
    proposal.project === undefined
      ? await projectAt(config, home, env, folder)
      : projectNamed(config, home, proposal.project);
  const file = propose(home, { ...proposal, project });

  try {
    prepareDatabase(home);
    const { id, notes } = takeIn(env, actor, file);
    const { art = "dialog" } = proposal;
    const suggestion = art === "dialog" ? [] : [`Only the owner can make it ${art}.`];
    const message = ["Added as a dialog order.", ...suggestion, ...notes.filter(isDuplicateNote)].join(" ");
    return { id, project, file, message };
  } catch (error) {
    const message = `It is safe in the mailbox, and joins the queue later. ${messageOf(error)}`.trim();
    return { id: null, project, file, message };
  }
}

function takeIn(env: Env, actor: Actor, file: string) {
  const chief = openChief(env, actor);
  try {
    importMailbox(chief, file);
    const order = findOrder(chief, orderForProposal(chief, file) ?? "");
    if (!order) throw new Error(readFact(chief, "mailbox-problem") ?? "");
    return order;
  } finally {
    chief.sqlite.close();
  }
}
