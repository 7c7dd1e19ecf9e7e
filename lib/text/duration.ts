export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: [RegExp, number][] = [
  [/^ms$/, 1],
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
];

/** Milliseconds in "90s", "30 min" or "1h30m". A bare number has no unit, so only zero is accepted. */
export function parseDuration(text: string): number | null {
  const compact = text.toLowerCase().replace(/\s+/g, "");
  if (compact === "0") return 0;
  if (!/^(\d+(\.\d+)?[a-z]+)+$/.test(compact)) return null;
  let total = 0;
  for (const [, amount, unit = ""] of compact.matchAll(/([\d.]+)([a-z]+)/g)) {
    const size = UNITS.find(([pattern]) => pattern.test(unit))?.[1];
    if (size === undefined) return null;
    total += Number(amount) * size;
  }
  return Math.round(total);
}

export function formatDuration(ms: number): string {
  if (ms < SECOND) return `${Math.round(ms)} ms`;
  if (ms < 2 * MINUTE && ms % MINUTE !== 0) return `${Math.round(ms / SECOND)} s`;
  const minutes = Math.round(ms / MINUTE);
  if (minutes < 60) return `${minutes} min`;
  if (ms >= 2 * DAY) return `${Math.floor(ms / DAY)} days`;
  return minutes % 60 === 0 ? `${minutes / 60} h` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
