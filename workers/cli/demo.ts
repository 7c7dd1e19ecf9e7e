import { runDemo } from "@/lib/demo";
import { interruption } from "./interruption";
import { print, say } from "./output";

export function demo({ port = 0, open }: { port?: number; open: boolean }): Promise<void> {
  return runDemo({ env: process.env, port, open, say: print, warn: say, signal: interruption() });
}
