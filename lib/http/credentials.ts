import { createHash, timingSafeEqual } from "node:crypto";

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

/** Digests have one length, so the time taken says nothing about the token. */
export function isToken(offered: string, token: string): boolean {
  return timingSafeEqual(digest(offered), digest(token));
}

export function bearerOf(headers: Headers): string | undefined {
  return headers.get("authorization")?.match(/^Bearer +(\S+)$/i)?.[1];
}

/** One name per home, so that signing in to a demo does not sign the owner out of their own Chief. */
export function storageNameOf(homeRoot: string): string {
  return `chief-key-${digest(homeRoot).toString("hex").slice(0, 8)}`;
}

/** `Set-Cookie` values that delete the cookies in which 0.1.0 kept its token. */
export function expireOldCookies(headers: Headers): string[] {
  const names = headers.get("cookie")?.match(/(?<=^|; *)chief_[0-9a-f]{8}(?==)/g) ?? [];
  return names.map((name) => `${name}=; Path=/; Max-Age=0; HttpOnly; SameSite=Lax`);
}
