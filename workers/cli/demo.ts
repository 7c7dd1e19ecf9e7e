import { runDemo } from "@/lib/demo/run";
import { print, say } from "./output";
import { interruption } from "./session";

export function demo({ port = 0, open }: { port?: number; open: boolean }): Promise<void> {
  return runDemo({ env: process.env, port, open, say: print, warn: say, signal: interruption() });
}
