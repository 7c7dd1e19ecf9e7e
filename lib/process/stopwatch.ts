import { SECOND } from "@/lib/text";

/** A longer gap between two ticks means that the machine slept. On macOS even the monotonic clock runs on in sleep. */
const LONGEST_GAP = 5 * SECOND;

/** Measures time awake, in milliseconds. */
export function startStopwatch(): { elapsed(): number; stop(): void } {
  let total = 0;
  let last: number | null = performance.now();
  const elapsed = () => {
    if (last !== null) {
      const now = performance.now();
      total += Math.min(now - last, LONGEST_GAP);
      last = now;
    }
    return Math.floor(total);
  };
  const ticks = setInterval(elapsed, SECOND).unref();
  return {
    elapsed,
    stop() {
      elapsed();
      last = null;
      clearInterval(ticks);
    },
  };
}
