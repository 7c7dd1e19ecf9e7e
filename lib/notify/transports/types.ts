import type { Env } from "@/lib/home";

export interface Sending {
  /** The channel's token or password. */
  secret: string | undefined;
  env: Env;
  signal: AbortSignal;
}
