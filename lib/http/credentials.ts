import { createHash, timingSafeEqual } from "node:crypto";
import { DAY, SECOND } from "@/lib/text";

/** The longest that browsers keep a cookie. */
const COOKIE_LIFE = 400 * DAY;

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

/** Digests have one length, so the time taken says nothing about the token. */
export function isToken(offered: string, token: string): boolean {
  return timingSafeEqual(digest(offered), digest(token));
}

/** One name per home, so that signing in to a demo does not sign the owner out of their own Chief. */
function cookieName(token: string): string {
  return `chief_${digest(token).toString("hex").slice(0, 8)}`;
}

/** Lax, because under Strict a link in a mail or a notification would arrive signed out. */
export function signInCookie(token: string): string {
  return `${cookieName(token)}=${token}; Path=/; Max-Age=${COOKIE_LIFE / SECOND}; HttpOnly; SameSite=Lax`;
}

export function hasToken(headers: Headers, token: string): boolean {
  const bearer = headers.get("authorization")?.match(/^Bearer +(\S+)$/i)?.[1];
  if (bearer !== undefined && isToken(bearer, token)) return true;
  const prefix = `${cookieName(token)}=`;
  return (headers.get("cookie") ?? "")
    .split(/;\s*/)
    .some((cookie) => cookie.startsWith(prefix) && isToken(cookie.slice(prefix.length), token));
}
