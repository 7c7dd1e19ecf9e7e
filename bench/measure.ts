/** One line of the table. */
export interface ResultRow {
  what: string;
  chief: string;
  against: string;
  result: string;
  target: string;
  met: boolean;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export async function timed(act: () => unknown): Promise<number> {
  const start = performance.now();
  await act();
  return performance.now() - start;
}

type Trial = (round: number) => Promise<number>;

/** The medians of two trials. They take turns, so that a busy moment hits both, and the first round only warms up. */
export async function sideBySide(reps: number, first: Trial, second: Trial): Promise<[number, number]> {
  const results: [number[], number[]] = [[], []];
  for (let round = 0; round <= reps; round++) {
    results[0].push(await first(round));
    results[1].push(await second(round));
  }
  return [median(results[0].slice(1)), median(results[1].slice(1))];
}

export const wholeNumber = (value: number) => Math.round(value).toLocaleString("en");
const ms = (value: number) => `${wholeNumber(value)} ms`;

export function fasterThanBacklog(what: string, [chief, backlog]: [number, number], times: number): ResultRow {
  // Rounded towards a miss, so that a figure never reads as the target that it missed.
  const factor = Math.floor((10 * backlog) / chief) / 10;
  return {
    what,
    chief: ms(chief),
    against: `Backlog.md: ${ms(backlog)}`,
    result: `${factor}× as fast`,
    target: `${times}× or more`,
    met: factor >= times,
  };
}

export function atMost(what: string, base: string, [chief, other]: [number, number], times: number): ResultRow {
  const steps = Number.isInteger(10 * times) ? 10 : 100;
  const factor = Math.ceil((steps * chief) / other) / steps;
  return {
    what,
    chief: ms(chief),
    against: `${base}: ${ms(other)}`,
    result: `${factor}× as long`,
    target: `${times}× at most`,
    met: factor <= times,
  };
}
