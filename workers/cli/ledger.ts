import { openHome } from "@/lib/home";
import { takeInMailbox } from "@/lib/intake";
import { runningUrl } from "@/lib/launch";
import { keepLedger } from "@/lib/ledger";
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
