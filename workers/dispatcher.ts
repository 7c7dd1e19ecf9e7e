import { prepareDatabase } from "@/db";
import { runDaemon } from "@/lib/dispatch";
import { openHome } from "@/lib/home";
import { openChief } from "@/lib/store";

const stop = new AbortController();
for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"]) process.on(event, () => stop.abort());

let lastWarning = "";
function warn(message: string): void {
  if (message !== lastWarning) console.error(`dispatcher: ${message}`);
  lastWarning = message;
}

prepareDatabase(openHome(process.env));
await runDaemon(openChief(process.env, "dispatcher"), stop.signal, warn);
process.exit(0);
