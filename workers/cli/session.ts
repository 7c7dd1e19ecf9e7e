import { prepareDatabase } from "@/db";
import { loadConfig } from "@/lib/config";
import { openHome } from "@/lib/home";
import { importMailbox } from "@/lib/intake";
import { withoutNpm } from "@/lib/launch";
import { type Chief, openChief } from "@/lib/store";
import type { Actor } from "@/lib/types";

/** Opens the home whatever the state of its config. */
export function openWithoutConfig(actor: Actor = "cli"): Chief {
  prepareDatabase(openHome(process.env));
  return openChief(withoutNpm(process.env), actor);
}

/** Opens the home for a command: a broken config stops it here, and waiting proposals become orders. */
export function openForCommand(actor?: Actor): Chief {
  loadConfig(openHome(process.env));
  const chief = openWithoutConfig(actor);
  importMailbox(chief);
  return chief;
}
