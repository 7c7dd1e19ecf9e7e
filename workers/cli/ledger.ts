import { openHome } from "@/lib/home";
import { importMailbox } from "@/lib/intake";
import { runningUrl } from "@/lib/launch";
import { trySyncLedger } from "@/lib/ledger";
import { printMessage } from "./output";
import { openWithoutConfig } from "./session";

/** After a command that changed orders. A Chief that is running does this by itself. */
export async function updateLedger(): Promise<void> {
  if (runningUrl(openHome(process.env))) return;
  const chief = openWithoutConfig();
  // After a restore, the proposals that the backup lacks come back here.
  importMailbox(chief);
  const news = await trySyncLedger(chief, new AbortController().signal);
  if (news) printMessage(news);
}
