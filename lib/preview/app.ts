import { once } from "node:events";
import { readFile, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { and, desc, eq } from "drizzle-orm";
import { jobs } from "@/db";
import { isDiskFull, messageOf } from "@/lib/errors";
import type { Worktree } from "@/lib/git";
import { type OpenSandbox, type ProjectContext, portLockOf, ServiceError, SetupError, withSandbox } from "@/lib/jobs";
import { maskSecrets } from "@/lib/process";
import { clip, tailOf } from "@/lib/text";

/** Why an app could not be shown. `cause` can follow a colon. */
export class PreviewError extends Error {
  constructor(
    cause: string,
    readonly output = "",
  ) {
    super(cause);
  }
}

export interface RunningApp extends OpenSandbox {
  /** Inside the sandbox. */
  port: number;
  /** The end of what it has printed, masked. */
  output(): Promise<string>;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Runs the preview's command as the last of the project's services, until `use` returns. `read` is opened for `use`. */
export async function withApp<T>(
  ctx: ProjectContext,
  worktree: Worktree,
  { what, run, read }: { what: string; run: string; read?: string[] },
  use: (app: RunningApp) => Promise<T>,
): Promise<T> {
  const { chief, project } = ctx;
  const service = { run, port: await freePort(), name: `${what}-app` };
  const output = async () => {
    const own = and(eq(jobs.project, project), eq(jobs.runId, ctx.jobScope.runId ?? 0), eq(jobs.what, service.name));
    const job = chief.db.select().from(jobs).where(own).orderBy(desc(jobs.seq)).get();
    return tailOf(job ? await readFile(join(chief.home.logs, job.log), "utf8").catch(() => "") : "", 3000);
  };
  try {
    const wanted = { what, services: [service], read };
    return await withSandbox(ctx, worktree, wanted, (sandbox) => use({ ...sandbox, port: service.port, output }));
  } catch (error) {
    if (!(error instanceof ServiceError) || error.service !== service) throw error;
    throw new PreviewError(`the app ${error.reason.replace("that port", "the port in $PORT")}`, error.output);
  } finally {
    // The port is another one each time, so these would pile up.
    await rm(portLockOf(chief, service.port), { force: true });
  }
}

/** Whatever went wrong on the way to an app, for the owner. A full disk is thrown on. */
export function failureOf(
  { secrets }: Pick<ProjectContext, "secrets">,
  error: unknown,
): { cause: string; output: string } {
  if (isDiskFull(error)) throw error;
  const message = maskSecrets(messageOf(error), secrets);
  const [first = "", ...more] = message.split("\n");
  const output =
    error instanceof PreviewError || error instanceof ServiceError
      ? error.output
      : error instanceof SetupError
        ? (error.result?.output ?? "")
        : more.join("\n");
  return { cause: clip(first.replace(/\.$/, ""), 300), output: tailOf(output, 3000) };
}
