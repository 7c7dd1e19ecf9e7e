import { MAX_BODY_MB } from "@/lib/display";
import { NO_STORE, SECURITY_HEADERS } from "./headers";

const HEADERS = {
  ...SECURITY_HEADERS,
  ...NO_STORE,
  "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
  "content-type": "text/plain; charset=utf-8",
};

export function refuse(status: number, reason: string, headers: Record<string, string> = {}): Response {
  return new Response(`${reason}\n`, { status, headers: { ...HEADERS, ...headers } });
}

export function refuseSignedOut(): Response {
  return refuse(401, 'You are not signed in. Run "chief open" in a terminal to sign this browser in.', {
    "www-authenticate": "Bearer",
  });
}

export function refuseOversized(): Response {
  return refuse(413, `Chief accepts at most ${MAX_BODY_MB} MB in one request. Nothing was changed.`);
}
