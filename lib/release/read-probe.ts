import { createReadStream, existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Probe } from "@/lib/config";
import { errorCode, messageOf } from "@/lib/errors";
import { getBranch } from "@/lib/git";
import { copyFromOwner, describeEnding, runCommand, succeeded, withCheckout } from "@/lib/jobs";
import { loginAsHeader, MINUTE, SECOND } from "@/lib/text";
import type { ProbeContext, ProbeResponse } from "./probe-types";
import { readDeployment } from "./read-deployment";

export const COMMIT = "{commit}";
const MAX_BYTES = 5 * 2 ** 20;

export const targetOf = ({ url, file, command, deployment }: Probe) => url ?? file ?? command ?? deployment ?? "";

/** Gives command probes one checkout of main for as long as `use` asks them. It has no `setup`, which each cycle would pay for. */
export async function withProbeCheckout<T>(ctx: ProbeContext, use: (ctx: ProbeContext) => Promise<T>): Promise<T> {
  const { repo, settings } = ctx;
  if (ctx.probeCheckout || !settings.accept.some((probe) => probe.command)) return use(ctx);
  return withCheckout(ctx, (await getBranch(repo, ctx.main)).tip, async (probeCheckout) => {
    await copyFromOwner(
      ctx,
      probeCheckout,
      ctx.deployCopy.filter((path) => existsSync(join(repo.dir, path))),
    );
    return use({ ...ctx, probeCheckout });
  });
}

/** What a probe says now. A probe that fails does not throw; work that is stopped does. */
export async function readProbe(ctx: ProbeContext, probe: Probe, commit: string): Promise<ProbeResponse> {
  if (probe.deployment) return readDeployment(ctx, probe.deployment, commit);
  const target = targetOf(probe).replaceAll(COMMIT, commit);
  const read = probe.url ? readUrl : probe.command ? readCommand : readFile;
  const response = await read(ctx, probe, target).catch(
    (error): ProbeResponse => ({
      reached: false,
      answered: false,
      how: `no answer (${errorCode(error) ?? messageOf(error)})`,
      text: "",
    }),
  );
  ctx.signal.throwIfAborted();
  return response;
}

async function readFile({ repo }: ProbeContext, _: Probe, path: string): Promise<ProbeResponse> {
  const file = resolve(repo.dir, path);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return { reached: false, answered: true, missing: true, how: "no such file", text: "" };
  const text = stats.isFile() ? await firstBytes(createReadStream(file)) : "";
  return { reached: true, answered: true, how: "exists", text };
}

async function readUrl({ signal }: ProbeContext, probe: Probe, address: string): Promise<ProbeResponse> {
  const { url, headers } = loginAsHeader(new URL(address));
  const expectsRedirect = Math.floor((probe.status ?? 0) / 100) === 3;
  const { ok, status, body } = await fetch(url, {
    headers: { ...headers, "cache-control": "no-cache", connection: "close" },
    redirect: expectsRedirect ? "manual" : "follow",
    signal: AbortSignal.any([signal, AbortSignal.timeout(15 * SECOND)]),
  });
  const reached = probe.status === undefined ? ok : status === probe.status;
  return {
    reached,
    answered: reached || (status < 500 && status !== 408 && status !== 429),
    missing: status === 404,
    how: `HTTP ${status}`,
    text: body ? await firstBytes(body as AsyncIterable<Uint8Array> & ReadableStream) : "",
  };
}

function readCommand(outer: ProbeContext, probe: Probe, command: string): Promise<ProbeResponse> {
  return withProbeCheckout(outer, async ({ probeCheckout: worktree, ...ctx }) => {
    if (!worktree) throw new Error("it is none of the project's probes");
    let text = "";
    const onLine = (line: string) => {
      if (text.length < MAX_BYTES) text += `${line}\n`;
    };
    const job = { what: "probe", command, worktree, rights: "owner", onLine } as const;
    const result = await runCommand({ ...ctx, timeoutMs: MINUTE }, job);
    const reached = succeeded(result);
    // Only a command that is asked about one commit can mean "no" by failing.
    const saysNo =
      result.ending.kind === "exit" && result.ending.code < 126 && probe.command?.includes(COMMIT) === true;
    return {
      reached,
      answered: reached || saysNo,
      how: describeEnding(result.ending),
      text: reached ? text : result.output,
    };
  });
}

async function firstBytes(stream: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes >= MAX_BYTES) break;
  }
  return Buffer.concat(chunks).toString();
}
