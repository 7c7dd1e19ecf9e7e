import { prepareDatabase } from "@/db";
import { loadConfig } from "@/lib/config";
import { openHome } from "@/lib/home";
import { takeInMailbox } from "@/lib/intake";
import { withoutNpm } from "@/lib/launch";
import { type Chief, openChief } from "@/lib/store";

/** Opens the home whatever the state of its config. */
export function openBare(): Chief {
  prepareDatabase(openHome(process.env));
  return openChief(withoutNpm(process.env));
}

/** Opens the home for a command: a broken config stops it here, and waiting proposals become orders. */
export function open(): Chief {
  loadConfig(openHome(process.env));
  const chief = openBare();
  takeInMailbox(chief);
  return chief;
}
