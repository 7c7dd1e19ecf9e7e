/** The text with the login taken out of each URL in it. */
export function withoutLogin(text: string): string {
  return text.replace(/(?<=:\/\/)(?:(?!:\/\/)[^/\s])*@/g, "");
}

/** `fetch` refuses an address with a login in it, so that goes into a header. */
export function loginAsHeader(url: URL): { url: string; headers: Record<string, string> } {
  if (!url.username && !url.password) return { url: url.href, headers: {} };
  const bytes = new TextEncoder().encode(decodeURIComponent(`${url.username}:${url.password}`));
  return { url: withoutLogin(url.href), headers: { authorization: `Basic ${btoa(String.fromCharCode(...bytes))}` } };
}
