import { prepareDatabase } from "@/db/migrate";
import { type Chief, openChief } from "@/lib/chief";
import { loadConfig } from "@/lib/config/load";
import { openHome } from "@/lib/home/paths";
import { takeInMailbox } from "@/lib/intake/take-in";
import { withoutNpm } from "@/lib/launch/without-npm";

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
