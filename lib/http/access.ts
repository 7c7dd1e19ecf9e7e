import { type Home, openHome, readToken } from "@/lib/home";
import { guard } from "./guard";

let home: Home | undefined;

/**
 * The guard as the running server applies it: in the proxy, and again in route handlers.
 * The token is read each time, so deleting its file signs every browser out at once.
 */
export function guardRequest(request: Request): Response | null {
  home ??= openHome(process.env);
  return guard(request, { token: readToken(home), port: Number(process.env.CHIEF_PORT) });
}
