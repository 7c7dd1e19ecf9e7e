import { runDemo } from "@/lib/demo";
import { interruptSignal } from "./interruption";
import { print, printMessage } from "./output";

export function demo({ port = 0, open }: { port?: number; open: boolean }): Promise<void> {
  return runDemo({ env: process.env, port, open, say: print, warn: printMessage, signal: interruptSignal() });
}
