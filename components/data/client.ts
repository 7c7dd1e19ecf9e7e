import type { ErrorCode } from "@/lib/errors";
import type { Route } from "@/lib/http";

export type AnyRoute = Route<unknown, unknown>;
export type InputOf<R extends AnyRoute> = NonNullable<R["types"]>["input"];
export type ResponseOf<R extends AnyRoute> = NonNullable<R["types"]>["result"];

export class ApiError extends Error {
  constructor(
    message: string,
    readonly code: ErrorCode | "offline" | null,
  ) {
    super(message);
  }
}

export function get<R extends AnyRoute>(path: string, input?: InputOf<R>): Promise<ResponseOf<R>> {
  const given = Object.entries(input ?? {}).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));
  return send(given.length ? `${path}?${new URLSearchParams(given)}` : path);
}

export function post<R extends AnyRoute>(path: string, input: InputOf<R>, init?: RequestInit): Promise<ResponseOf<R>> {
  const headers = { "content-type": "application/json" };
  return send(path, { ...init, method: "POST", headers, body: JSON.stringify(input) });
}

async function send<Result>(url: string, init?: RequestInit): Promise<Result> {
  const response = await fetch(url, init).catch(() => {
    throw new ApiError("Chief did not answer. Check that `chief start` is running, then try again.", "offline");
  });
  if (response.ok) return response.json();
  // The guard refuses in plain text.
  if (!response.headers.get("content-type")?.includes("json")) throw new ApiError(await response.text(), null);
  const { error, code } = await response.json();
  throw new ApiError(error, code);
}
