import { MAX_BODY_BYTES } from "@/lib/display";
import { bearerOf, isToken } from "./credentials";
import { loaderResponse } from "./loader";
import { refuse, refuseOversized, refuseSignedOut } from "./responses";

export interface Access {
  token: string;
  port: number;
  /** An origin. */
  publicUrl: string | undefined;
  /** Under which a browser stores its key. */
  storageName: string;
  isDeviceKey(key: string): boolean;
  isPairingCode(code: string): boolean;
}

type RequestHead = Pick<Request, "method" | "url" | "headers">;

/** Chief's own code and icons. They hold no data, and a browser asks for them without a key. */
const PUBLIC_FILE = /^\/(_next\/static(\/[\w~-][\w.~-]*)+|icon\.svg|icon-(180|192|512)\.png|manifest\.webmanifest)$/;

/** The answer for a request that must go no further, or null for one of the owner's. */
export function guard({ method, url, headers }: RequestHead, access: Access): Response | null {
  const { token, port, publicUrl } = access;
  // Any other name that resolves to this machine belongs to someone else's page.
  const host = headers.get("host")?.toLowerCase();
  const origin = [`http://127.0.0.1:${port}`, `http://localhost:${port}`, publicUrl]
    .flatMap((own) => (own ? new URL(own) : []))
    .find((own) => host === own.host || (own.protocol === "https:" && host === `${own.host}:443`))?.origin;
  if (!origin) {
    return refuse(403, "Chief answers only at 127.0.0.1 or localhost on its own port, and at its publicUrl.");
  }

  const reads = method === "GET" || method === "HEAD";
  // Some proxies put their target in Host.
  if (!reads && isForeign(headers, [origin, publicUrl])) {
    return refuse(403, "Chief accepts changes only from its own pages.");
  }

  const { pathname, searchParams } = new URL(url);
  if (reads && PUBLIC_FILE.test(pathname)) return null;

  const opensPage = method === "GET" && headers.get("sec-fetch-mode") === "navigate" && !pathname.startsWith("/api/");
  const key = bearerOf(headers) ?? (reads && !opensPage ? searchParams.get("token") : null);
  const signedIn =
    key && (isToken(key, token) || access.isDeviceKey(key) || (pathname === "/api/pair" && access.isPairingCode(key)));
  if (!signedIn) return opensPage ? loaderResponse(access.storageName) : refuseSignedOut();
  return Number(headers.get("content-length")) > MAX_BODY_BYTES ? refuseOversized() : null;
}

/** Scripts send neither header. */
function isForeign(headers: Headers, own: (string | undefined)[]): boolean {
  const [origin, site] = [headers.get("origin"), headers.get("sec-fetch-site") ?? "none"];
  return (origin !== null && !own.includes(origin)) || (site !== "same-origin" && site !== "none");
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
