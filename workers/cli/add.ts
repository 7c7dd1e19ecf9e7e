import { loadConfig } from "@/lib/config/load";
import { messageOf } from "@/lib/errors";
import { openHome } from "@/lib/home/paths";
import { propose } from "@/lib/intake/mailbox";
import { orderFrom } from "@/lib/intake/take-in";
import type { Art, Prio } from "@/lib/orders/types";
import { projectAt } from "@/lib/projects/current";
import { projectNamed } from "@/lib/projects/find";
import { print, printJson, say } from "./output";
import { open } from "./session";

export async function add(
  title: string,
  options: { project?: string; body?: string; prio?: Prio; art?: Art; json?: boolean },
): Promise<void> {
  const home = openHome(process.env);
  const config = loadConfig(home);
  const { body, prio, art } = options;
  const project =
    options.project === undefined
      ? await projectAt(config, home, process.env, process.cwd())
      : projectNamed(config, home, options.project);
  const file = propose(home, { project, title, body, prio, art, origin: "chief add" });

  let id: string | null = null;
  try {
    id = orderFrom(open(), file) ?? null;
    say(
      art && art !== "dialog"
        ? `Added as a dialog order. Only the owner can make it ${art}.`
        : "Added as a dialog order.",
    );
  } catch (error) {
    say(`It is safe in the mailbox, and joins the queue later. ${messageOf(error)}`);
  }
  if (options.json) printJson({ id, project, file });
  else if (id) print(id);
}
