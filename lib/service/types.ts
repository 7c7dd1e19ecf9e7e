import type { Env, Home } from "@/lib/home";

export type ServiceHost = { home: Home; env: Env; platform: NodeJS.Platform };

/** What to keep running, whichever system does it. */
export type ServiceProgram = { command: string[]; env: Record<string, string>; log: string };

export type ServiceManager = {
  kind: "launchd" | "systemd";
  file: string;
  render(program: ServiceProgram): string;
  /** Throws if this system's service manager cannot be used. */
  requireAvailable(): Promise<void>;
  /** Starts the service from its file, in place of one that is running. */
  start(): Promise<void>;
  stop(): Promise<void>;
  /** The launcher's pid, or null if it is not running. */
  pid(): Promise<number | null>;
  /** When the service will not run, and what the owner can do about that. */
  notes(): Promise<string[]>;
};
