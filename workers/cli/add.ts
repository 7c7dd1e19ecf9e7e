import { addProposal } from "@/lib/intake";
import { withoutNpm } from "@/lib/launch";
import type { Art, Prio } from "@/lib/types";
import { print, printJson, printMessage } from "./output";

export async function add(
  title: string,
  { json, ...options }: { project?: string; body?: string; prio?: Prio; art?: Art; confirm?: boolean; json?: boolean },
): Promise<void> {
  const origin = process.env.CLAUDECODE ? "chief add, in Claude Code" : "chief add";
  const added = await addProposal(withoutNpm(process.env), "mailbox", process.cwd(), { ...options, title, origin });
  printMessage(added.message);
  if (json) printJson(added);
  else if (added.id) print(added.id);
}
