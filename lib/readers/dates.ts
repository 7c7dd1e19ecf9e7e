const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

const YEAR = 10_000;
const NO_YEAR =
  /^[^\p{L}\d]*(?<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.? (?<day>\d\d?)(st|nd|rd|th)?\b/u;
const SLASHED = /(?<![\d/.-])(\d\d?)[/-](\d\d?)[/-](?:20|(?<=\/)(?=2))(\d\d)(?![\d/])/;

/** The dates of a log's entries. 01/02/2026 is read as the others are written, or else so that they lie closest together. */
export function datesIn(entries: string[]): (number | null)[] {
  const slashed = entries.flatMap((entry) => SLASHED.exec(entry.slice(0, 200))?.slice(1).join("/") ?? []);
  const spanIf = (dayAt: number) => {
    const times = slashed.map((date) => {
      const parts = date.split("/").map(Number);
      const month = parts[1 - dayAt] ?? 0;
      return month > 12 ? Number.NaN : Date.UTC(2000 + (parts[2] ?? 0), month - 1, parts[dayAt]);
    });
    const span = times.reduce((a, b) => Math.max(a, b), 0) - times.reduce((a, b) => Math.min(a, b), Infinity);
    return Number.isNaN(span) ? Infinity : span;
  };
  const dayFirst = spanIf(0) < spanIf(1);
  return withYears(entries.map((entry) => dateIn(entry, dayFirst)));
}

/** A date without a year has that of the latest with one. In a log that has autumn and spring, spring comes last. */
function withYears(dates: (number | null)[]): (number | null)[] {
  const year = dates.reduce<number>((latest, date) => Math.max(latest, Math.floor((date ?? 0) / YEAR)), 0);
  const bare = dates.filter((date) => date !== null && date < YEAR).map(Number);
  const turns = bare.some((date) => date > 1000) && !bare.some((date) => date > 600 && date < 800);
  return dates.map((date) =>
    date === null || date > YEAR ? date : date + (year + (turns && date < 600 ? 1 : 0)) * YEAR,
  );
}

/** A number that sorts by date. To compare dates such as 01/02/2026, use `datesIn`. */
export function dateIn(heading: string, dayFirst = false): number | null {
  const text = heading
    .slice(0, 200)
    .toLowerCase()
    .replace(SLASHED, (_, a, b, year) =>
      a > 12 || (dayFirst && b <= 12) ? `20${year}-${b}-${a}` : `20${year}-${a}-${b}`,
    );
  const parts = (
    /(?<year>\d{4})[-/.年년] ?(?<month>\d{1,2})[-/.月월] ?(?<day>\d{1,2})/.exec(text) ??
    /(?<day>\d{1,2})\. ?(?<month>\d{1,2})\. ?(?<year>\d{4})/.exec(text) ??
    /(?<day>\d{1,2})(?:st|nd|rd|th|\.)? (?<month>[a-z]{3})[a-z]*\.?,? (?<year>\d{4})/.exec(text) ??
    /\b(?<month>[a-z]{3})[a-z]*\.? (?<day>\d{1,2})(?:st|nd|rd|th)?,? (?<year>\d{4})/.exec(text) ??
    NO_YEAR.exec(text)
  )?.groups;
  if (!parts) return null;
  const month = Number(parts.month) || MONTHS.indexOf(parts.month ?? "") + 1;
  return month > 0 ? Number(parts.year ?? 0) * YEAR + month * 100 + Number(parts.day) : null;
}

export function startsWithDate(text: string): boolean {
  return /^[[(]?\d/.test(text) && dateIn(text.slice(0, 20)) !== null;
}

/** Which of a log's lines is the newest, by date and then by time. Where nothing tells, they were appended. */
export function newestOf(lines: string[]): number {
  const timeIn = (line = "") => Number(/(\d\d?):(\d\d)/.exec(line)?.slice(1).join("") ?? 0);
  const ranks = datesIn(lines).map((date, at) => Number(date) * 10_000 + timeIn(lines[at]));
  const top = ranks.reduce((a, b) => Math.max(a, b));
  return ranks[0] === top && ranks.at(-1) !== top ? 0 : ranks.lastIndexOf(top);
}
