import * as z from "zod";
import { isLocalUrl } from "@/lib/config";
import { errorCode, messageOf } from "@/lib/errors";
import type { Home } from "@/lib/home";
import { maskSecrets, parseJson } from "@/lib/process";
import { clip, formatTime, HOUR, MINUTE, SECOND } from "@/lib/text";
import { openCache } from "./cache";
import type { Token } from "./token";
import { ForgeError } from "./types";

const TIMEOUT = 20 * SECOND;
const MAX_REDIRECTS = 3;
/** GitHub's limits last an hour. A longer wait is a wrong header, or a clock that was set back. */
const LONGEST_HOLD = HOUR + MINUTE;

const savedReply = z.object({ etag: z.string(), link: z.string(), text: z.string() });

export interface ForgeRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** A job's log, which may lie on another server. That gets no token. */
  download?: boolean;
}

/** A `fetch` for one API. It resolves only for a success, and otherwise throws a `ForgeError`. */
export type Transport = (url: string, request?: ForgeRequest) => Promise<Response>;

interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

/** The only place that adds the token to a request, and only to one for the origin of `root`. */
export function openTransport(
  { home, now }: { home: Home; now(): number },
  root: string,
  token: Token,
  signal: AbortSignal,
): Transport {
  const { origin, host } = new URL(root);
  const cache = openCache(home, token.value);
  const mask = (text: string) => maskSecrets(text, token.value ? [token.value] : []);
  const rateLimited = (until: number) =>
    new ForgeError("unreachable", `${host} has asked Chief to wait until ${formatTime(until, now())}.`);

  async function exchange(url: string, request: ForgeRequest, redirects = 0): Promise<Reply> {
    const isOwn = new URL(url).origin === origin;
    if (!isOwn && !(request.download && (isLocalUrl(root) ? isLocalUrl(url) : url.startsWith("https:"))))
      throw new ForgeError("refused", `${host} sends Chief on to ${new URL(url).origin}. Check \`forge.url\`.`);
    const headers = { ...request.headers, ...(isOwn && token.value && { authorization: `token ${token.value}` }) };
    const reply = await fetchText(url, { ...request, headers }, signal).catch((error) => {
      signal.throwIfAborted();
      const cause = errorCode(error) ?? mask(messageOf(error));
      throw new ForgeError("unreachable", `${host} did not answer (${cause}).`);
    });
    // A repo that was renamed.
    const moved = [301, 302, 307, 308].includes(reply.status) && URL.parse(reply.headers.get("location") ?? "", url);
    return moved && redirects < MAX_REDIRECTS ? exchange(moved.href, request, redirects + 1) : reply;
  }

  async function send(url: string, request: ForgeRequest, isRead: boolean): Promise<{ link: string; text: string }> {
    const heldUntil = cache.read(origin, z.number()) ?? 0;
    if (now() < heldUntil && heldUntil <= now() + LONGEST_HOLD) throw rateLimited(heldUntil);
    const saved = isRead ? cache.read(url, savedReply) : undefined;
    const headers = { ...request.headers, ...(saved && { "if-none-match": saved.etag }) };
    const reply = await exchange(url, { ...request, headers });
    const pause = pauseAskedIn(reply, now());
    if (pause) cache.write(origin, now() + pause);
    if (reply.status === 304 && saved) return saved;
    if (reply.status >= 300) throw pause && reply.status >= 403 ? rateLimited(now() + pause) : failureOf(reply);
    const fresh = { etag: reply.headers.get("etag"), link: reply.headers.get("link") ?? "", text: mask(reply.text) };
    if (isRead && fresh.etag) cache.write(url, fresh);
    return fresh;
  }

  function failureOf({ status, text }: Reply): ForgeError {
    const message = z.object({ message: z.string() }).safeParse(parseJson(text)).data?.message;
    const said = `HTTP ${status}${message ? `: ${clip(mask(message).replace(/\s+/g, " "), 200)}` : ""}`;
    if (status >= 500 || status === 408) return new ForgeError("unreachable", `${host} answered ${said}.`, status);
    if (status !== 401 && status !== 403) return new ForgeError("refused", `${host} answered ${said}.`, status);
    token.forget();
    const what = token.value ? "refused the token" : "wants a token";
    return new ForgeError("refused", `${host} ${what} (${said}). ${token.advice}`, status);
  }

  const reads = new Map<string, ReturnType<typeof send>>();
  return async (url, { method = "GET", headers, body, download } = {}) => {
    const isRead = method === "GET" && !download;
    if (!isRead) reads.clear();
    const reply = reads.get(url) ?? send(url, { method, headers, body, download }, isRead);
    if (isRead) reads.set(url, reply);
    const { link, text } = await reply;
    return new Response(text, { headers: { link, "content-type": "application/json" } });
  };
}

async function fetchText(url: string, request: ForgeRequest, signal: AbortSignal): Promise<Reply> {
  const response = await fetch(url, {
    ...request,
    redirect: "manual",
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT)]),
  });
  return { status: response.status, headers: response.headers, text: await response.text() };
}

/** How long the forge wants no further request. Its times are read against its own clock. */
function pauseAskedIn({ status, headers, text }: Reply, now: number): number {
  const theirNow = Date.parse(headers.get("date") ?? "") || now;
  const bounded = (pause: number) => Math.min(Number.isNaN(pause) ? MINUTE : Math.max(pause, SECOND), LONGEST_HOLD);
  const after = status >= 400 && headers.get("retry-after");
  if (after) return bounded(/^\d+$/.test(after) ? Number(after) * SECOND : Date.parse(after) - theirNow);
  if (headers.get("x-ratelimit-remaining") === "0")
    return bounded(Number(headers.get("x-ratelimit-reset") ?? Number.NaN) * SECOND - theirNow);
  return status === 429 || (status === 403 && /rate limit/i.test(text)) ? MINUTE : 0;
}
