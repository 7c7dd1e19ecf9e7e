import { randomBytes } from "node:crypto";
import { NextResponse } from "next/server";
import {
  contentSecurityPolicy,
  guardRequest,
  isBodyTooLarge,
  NO_STORE,
  refuseOversized,
  SECURITY_HEADERS,
} from "@/lib/http";

/** There is no matcher, on purpose: pages, routes and assets all pass through here. */
export async function proxy(request: Request): Promise<Response> {
  const refusal = guardRequest(request);
  if (refusal) return refusal;
  if (request.body && !request.headers.has("content-length") && (await isBodyTooLarge(request.body))) {
    return refuseOversized();
  }

  const nonce = randomBytes(16).toString("base64");
  const policy = contentSecurityPolicy(nonce);
  // Next takes the nonce for its own scripts from the request's policy; ours read x-nonce.
  const headers = new Headers(request.headers);
  headers.set("content-security-policy", policy);
  headers.set("x-nonce", nonce);

  const holdsData = !new URL(request.url).pathname.startsWith("/_next/static/");
  return NextResponse.next({
    request: { headers },
    headers: { ...SECURITY_HEADERS, ...(holdsData && NO_STORE), "content-security-policy": policy },
  });
}
