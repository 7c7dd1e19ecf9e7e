import * as z from "zod";
import { ChiefError, type ErrorCode, isDiskFull, messageOf } from "@/lib/errors";
import type { Chief } from "@/lib/store";
import { webChief } from "./chief";
import { guardRequest } from "./guard-request";

/** A route handler. `types` exists only for the compiler, which gives the client the input and the result. */
export type Route<Input, Result> = ((request: Request) => Promise<Response>) & {
  types?: { input: Input; result: Result };
};

const STATUS: Record<ErrorCode, number> = {
  invalid: 400,
  "not-found": 404,
  stale: 409,
  refused: 422,
  config: 422,
  storage: 507,
};

export const noInput = z.object({});

/** A GET takes its input from the query string, and anything else from a JSON body. */
export function route<Schema extends z.ZodType, Result>(
  schema: Schema,
  handle: (chief: Chief, input: z.output<Schema>, from: { device: number | null }) => Result,
  status = 200,
): Route<z.input<Schema>, Awaited<Result>> {
  return async (request) => {
    // The proxy has asked already. A route still must not depend on one file's being in place.
    const from = { device: null };
    const refusal = guardRequest(request, from);
    if (refusal) return refusal;
    try {
      const input = schema.safeParse(await readInput(request));
      if (!input.success) throw new ChiefError("invalid", `Nothing was changed. ${describe(input.error)}`);
      return Response.json((await handle(webChief(), input.data, from)) ?? null, { status });
    } catch (error) {
      const code = error instanceof ChiefError ? error.code : isDiskFull(error) ? "storage" : null;
      if (!code) console.error(error);
      return Response.json({ error: messageOf(error), code }, { status: code ? STATUS[code] : 500 });
    }
  };
}

async function readInput(request: Request): Promise<unknown> {
  if (request.method === "GET" || request.method === "HEAD") {
    return Object.fromEntries(new URL(request.url).searchParams);
  }
  try {
    return JSON.parse((await request.text()) || "{}");
  } catch {
    throw new ChiefError("invalid", "The request's body is not JSON. Nothing was changed.");
  }
}

function describe(error: z.ZodError): string {
  const issues = error.issues.slice(0, 3).map(({ path, message }) => [path.join("."), message].filter(Boolean));
  return `${issues.map((parts) => parts.join(": ")).join("; ")}.`;
}
