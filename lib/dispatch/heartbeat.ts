import { errorCode } from "@/lib/errors";
import { SECOND } from "@/lib/text";

/** Tells an outside monitor that a cycle has run. Returns what went wrong, without the URL: that is a secret. */
export async function pingHeartbeat(url: string | undefined): Promise<string | null> {
  if (!url) return null;
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(10 * SECOND) });
    await response.body?.cancel();
    return response.ok ? null : `The heartbeat URL answered HTTP ${response.status}.`;
  } catch (error) {
    return `The heartbeat URL did not answer (${errorCode(error) ?? "no connection"}).`;
  }
}
