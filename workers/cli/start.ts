import { prepareDatabase } from "@/db";
import { configSchema, loadConfig } from "@/lib/config";
import { messageOf } from "@/lib/errors";
import { type Home, openHome } from "@/lib/home";
import { startChief } from "@/lib/launch";
import { interruptSignal } from "./interruption";
import { print, printMessage } from "./output";

export async function start(options: { port?: number; open: boolean }): Promise<void> {
  const home = openHome(process.env);
  prepareDatabase(home);
  const configured = configuredPort(home);
  const port = options.port ?? configured;
  await startChief({
    home,
    env: process.env,
    port,
    open: options.open,
    say: print,
    warn: printMessage,
    signal: interruptSignal(),
  });
}

function configuredPort(home: Home): number {
  try {
    return loadConfig(home).port;
  } catch (error) {
    printMessage(`${messageOf(error)}\nThe dashboard starts, and no order runs until that is fixed.`);
    return configSchema.parse({}).port;
  }
}
