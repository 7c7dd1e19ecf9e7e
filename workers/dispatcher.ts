import { prepareDatabase } from "@/db/migrate";
import { openChief } from "@/lib/chief";
import { runDaemon } from "@/lib/dispatch/daemon";
import { openHome } from "@/lib/home/paths";

const stop = new AbortController();
for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"]) process.on(event, () => stop.abort());

let said = "";
function warn(message: string): void {
  if (message !== said) console.error(`dispatcher: ${message}`);
  said = message;
}

prepareDatabase(openHome(process.env));
await runDaemon(openChief(process.env), stop.signal, warn);
process.exit(0);
