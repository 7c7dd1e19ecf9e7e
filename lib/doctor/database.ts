import { prepareDatabase } from "@/db";
import { ChiefError, errorCode } from "@/lib/errors";
import { type Env, openHome } from "@/lib/home";
import { type Chief, openChief } from "@/lib/store";

/** Opens the home and reads the whole database once, since damage shows only in the pages that are read. */
export function openSound(env: Env): Chief {
  const home = openHome(env);
  prepareDatabase(home);
  const chief = openChief(env, "cli");
  try {
    if (chief.sqlite.pragma("quick_check", { simple: true }) === "ok") return chief;
  } catch (error) {
    if (!errorCode(error)?.startsWith("SQLITE_CORRUPT")) throw error;
  }
  chief.sqlite.close();
  throw new ChiefError("storage", `${home.db} is damaged and is left as it is. \`chief restore\` lists the backups.`);
}
