import { SECOND } from "@/lib/text";
import { startStopwatch } from "./stopwatch";
import type { Job } from "./types";

/** Calls `onPassed` once, when the job has run or been silent for too long. */
export function watchLimits(
  { timeoutMs, silenceMs = Number.POSITIVE_INFINITY }: Pick<Job, "timeoutMs" | "silenceMs">,
  onPassed: (limit: "timeout" | "silence") => void,
) {
  const stopwatch = startStopwatch();
  let lastOutputAt = 0;
  let timer: NodeJS.Timeout;
  const check = () => {
    const now = stopwatch.elapsed();
    if (now >= timeoutMs) onPassed("timeout");
    else if (now - lastOutputAt >= silenceMs) onPassed("silence");
    else timer = setTimeout(check, Math.min(timeoutMs - now, lastOutputAt + silenceMs - now, SECOND));
  };
  timer = setTimeout(check);
  return {
    onOutput() {
      lastOutputAt = stopwatch.elapsed();
    },
    stop() {
      clearTimeout(timer);
      stopwatch.stop();
    },
  };
}
