import { randomBytes } from "node:crypto";

export const makeNonce = () => randomBytes(16).toString("hex");

/** A page that the loader fetches runs under the loader's policy, so it needs that one's nonce. */
export function nonceFor(headers: Headers): string {
  return headers.get("x-nonce")?.match(/^[0-9a-f]{32}$/)?.[0] ?? makeNonce();
}

/** Nothing is loaded from elsewhere, and an inline script runs only with the nonce. */
export function contentSecurityPolicy(nonce: string): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** For every answer. */
export const SECURITY_HEADERS = {
  "x-frame-options": "DENY",
  "x-content-type-options": "nosniff",
  // Under "no-referrer" a browser would post our own forms with `Origin: null`.
  "referrer-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
};

export const NO_STORE = { "cache-control": "no-store" };
