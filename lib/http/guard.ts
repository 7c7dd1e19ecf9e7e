import { MAX_BODY_BYTES } from "@/lib/display";
import { type Home, openHome, readToken } from "@/lib/home";
import { hasToken, isToken } from "./credentials";
import { refuse, refuseOversized, refuseSignedOut, signInResponse } from "./responses";

export type Access = { token: string; port: number };
type RequestHead = Pick<Request, "method" | "url" | "headers">;

/** The answer for a request that must go no further, or null for one of the owner's. */
export function guard({ method, url, headers }: RequestHead, { token, port }: Access): Response | null {
  // Any other name that resolves to this machine belongs to someone else's page.
  const origin = ["127.0.0.1", "localhost"]
    .map((name) => new URL(`http://${name}:${port}`))
    .find((own) => own.host === headers.get("host")?.toLowerCase())?.origin;
  if (!origin) return refuse(403, "Chief answers only at 127.0.0.1 or localhost, on its own port.");

  const reads = method === "GET" || method === "HEAD";
  if (!reads && isForeign(headers, origin)) return refuse(403, "Chief accepts changes only from its own pages.");

  const { pathname, searchParams } = new URL(url);
  const signedIn = hasToken(headers, token);
  const offered = searchParams.get("token");
  // A stale link still leads in a browser that is signed in.
  if (reads && offered !== null && (signedIn || isToken(offered, token))) {
    searchParams.delete("token");
    const query = searchParams.size > 0 ? `?${searchParams}` : "";
    // A path that starts with two slashes would name another host once the redirect is made relative.
    return signInResponse(`${origin}${pathname.replace(/^\/+/, "/")}${query}`, token);
  }
  if (!signedIn) return refuseSignedOut();
  return Number(headers.get("content-length")) > MAX_BODY_BYTES ? refuseOversized() : null;
}

/** Cookies know no ports, so a page on another local port is sent ours. Scripts send neither header. */
function isForeign(headers: Headers, origin: string): boolean {
  const site = headers.get("sec-fetch-site") ?? "none";
  return (headers.get("origin") ?? origin) !== origin || (site !== "same-origin" && site !== "none");
}

/** A chunked body states no length, so it has to be counted. This uses the stream up. */
export async function isBodyTooLarge(body: ReadableStream<Uint8Array>): Promise<boolean> {
  const reader = body.getReader();
  for (let bytes = 0; bytes <= MAX_BODY_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) return false;
    bytes += value.length;
  }
  return true;
}

let home: Home | undefined;

/**
 * The guard as the running server applies it: in the proxy, and again in route handlers.
 * The token is read each time, so deleting its file signs every browser out at once.
 */
export function guardRequest(request: Request): Response | null {
  home ??= openHome(process.env);
  return guard(request, { token: readToken(home), port: Number(process.env.CHIEF_PORT) });
}
