import { createReadStream, statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Probe } from "@/lib/config";
import { errorCode, messageOf } from "@/lib/errors";
import type { ProjectContext } from "@/lib/jobs";
import { maskSecrets, startStopwatch } from "@/lib/process";
import { clip, loginAsHeader, SECOND, withoutLogin } from "@/lib/text";
import type { ProbeResult } from "@/lib/types";

export const COMMIT = "{commit}";
const MAX_BYTES = 5 * 2 ** 20;

export function namesCommit(probe: Probe): boolean {
  return [probe.url, probe.file, probe.contains].some((part) => part?.includes(COMMIT));
}

export interface ProbeResponse {
  /** It exists, or answered with the right status. */
  reached: boolean;
  how: string;
  text: string;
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

/** What a probe's URL or file says now. */
export async function readProbe(place: ProjectContext, probe: Probe, commit: string): Promise<ProbeResponse> {
  try {
    if (probe.url === undefined) {
      const file = resolve(place.repo.dir, (probe.file ?? "").replaceAll(COMMIT, commit));
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats) return { reached: false, how: "no such file", text: "" };
      return { reached: true, how: "exists", text: stats.isFile() ? await firstBytes(createReadStream(file)) : "" };
    }
    const { url, headers } = loginAsHeader(new URL(probe.url.replaceAll(COMMIT, commit)));
    const expectsRedirect = Math.floor((probe.status ?? 0) / 100) === 3;
    const response = await fetch(url, {
      headers: { ...headers, "cache-control": "no-cache", connection: "close" },
      redirect: expectsRedirect ? "manual" : "follow",
      signal: AbortSignal.timeout(15 * SECOND),
    });
    const reached = probe.status === undefined ? response.ok : response.status === probe.status;
    return {
      reached,
      how: `HTTP ${response.status}`,
      text: response.body ? await firstBytes(response.body as AsyncIterable<Uint8Array> & ReadableStream) : "",
    };
  } catch (error) {
    return { reached: false, how: `no answer (${errorCode(error) ?? messageOf(error)})`, text: "" };
  }
}

export function judgeProbe(
  place: ProjectContext,
  probe: Probe,
  commit: string,
  { reached, how, text }: ProbeResponse,
): ProbeResult {
  const wanted = probe.contains?.replaceAll(COMMIT, commit);
  const found = wanted === undefined ? 0 : text.indexOf(wanted);
  const verdict = wanted === undefined || !reached ? "" : found < 0 ? `, without "${wanted}"` : `, with "${wanted}"`;
  // Masked before it is cut, or half a secret would stay.
  const shown = maskSecrets(text, place.secrets);
  const from = Math.max(0, (wanted === undefined ? 0 : shown.indexOf(wanted)) - 40);
  const excerpt =
    wanted === undefined && probe.file
      ? ""
      : clip(
          shown
            .slice(from, from + 1000)
            .replace(/\s+/g, " ")
            .trim(),
          200,
        );
  return {
    target: maskSecrets(withoutLogin(probe.url ?? probe.file ?? "").replaceAll(COMMIT, commit), place.secrets),
    ok: reached && found >= 0,
    answer: `${how}${verdict}${excerpt && `: ${excerpt}`}`,
    namesCommit: namesCommit(probe),
    at: place.chief.now(),
  };
}

export function runProbes(place: ProjectContext, probes: Probe[], commit: string): Promise<ProbeResult[]> {
  return Promise.all(
    probes.map(async (probe) => judgeProbe(place, probe, commit, await readProbe(place, probe, commit))),
  );
}

/** Asks until all pass or `acceptWithin` is over: a host takes a while to serve what was deployed. */
export async function awaitProbes(place: ProjectContext, probes: Probe[], commit: string): Promise<ProbeResult[]> {
  const stopwatch = startStopwatch();
  try {
    for (let pause = 200; ; pause = Math.min(pause * 2, 5 * SECOND)) {
      const results = await runProbes(place, probes, commit);
      const left = place.settings.acceptWithin - stopwatch.elapsed();
      if (left <= 0 || results.every((result) => result.ok)) return results;
      await sleep(Math.min(pause, left), undefined, { signal: place.signal });
    }
  } finally {
    stopwatch.stop();
  }
}

export function describeProbes(results: ProbeResult[]): string {
  return results.map((result) => `${result.ok ? "passed" : "failed"}: ${result.target} (${result.answer})`).join("\n");
}
