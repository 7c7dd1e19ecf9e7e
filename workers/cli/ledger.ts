import { openHome } from "@/lib/home/paths";
import { takeInMailbox } from "@/lib/intake/take-in";
import { runningUrl } from "@/lib/launch/running";
import { keepLedger } from "@/lib/ledger/keep";
import { say } from "./output";
import { openBare } from "./session";

/** After a command that changed orders. A Chief that is running does this by itself. */
export async function updateLedger(): Promise<void> {
  if (runningUrl(openHome(process.env))) return;
  const chief = openBare();
  // After a restore, the proposals that the backup lacks come back here.
  takeInMailbox(chief);
  const news = await keepLedger(chief, new AbortController().signal);
  if (news) say(news);
}
