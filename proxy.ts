import { NextResponse } from "next/server";
import {
  contentSecurityPolicy,
  expireOldCookies,
  guardRequest,
  isBodyTooLarge,
  NO_STORE,
  nonceFor,
  refuseOversized,
  SECURITY_HEADERS,
} from "@/lib/http";

/** There is no matcher, on purpose: pages, routes and assets all pass through here. */
export async function proxy(request: Request): Promise<Response> {
  const response = guardRequest(request) ?? (await passOn(request));
  for (const cookie of expireOldCookies(request.headers)) response.headers.append("set-cookie", cookie);
  return response;
}

async function passOn(request: Request): Promise<Response> {
  if (request.body && !request.headers.has("content-length") && (await isBodyTooLarge(request.body))) {
    return refuseOversized();
  }

  const policy = contentSecurityPolicy(nonceFor(request.headers));
  // Next takes the nonce for its own scripts from the request's policy.
  const headers = new Headers(request.headers);
  headers.set("content-security-policy", policy);

  const holdsData = !new URL(request.url).pathname.startsWith("/_next/static/");
  return NextResponse.next({
    request: { headers },
    headers: { ...SECURITY_HEADERS, ...(holdsData && NO_STORE), "content-security-policy": policy },
  });
}
