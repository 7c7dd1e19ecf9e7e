import { prepareDatabase } from "@/db";
import { configSchema, loadConfig } from "@/lib/config";
import { messageOf } from "@/lib/errors";
import { type Home, openHome } from "@/lib/home";
import { startChief } from "@/lib/launch";
import { interruption } from "./interruption";
import { print, say } from "./output";

export async function start(options: { port?: number; open: boolean }): Promise<void> {
  const home = openHome(process.env);
  prepareDatabase(home);
  const configured = configuredPort(home);
  const port = options.port ?? configured;
  await startChief({ home, env: process.env, port, open: options.open, say: print, warn: say, signal: interruption() });
}

function configuredPort(home: Home): number {
  try {
    return loadConfig(home).port;
  } catch (error) {
    say(`${messageOf(error)}\nThe dashboard starts, and no order runs until that is fixed.`);
    return configSchema.parse({}).port;
  }
}
