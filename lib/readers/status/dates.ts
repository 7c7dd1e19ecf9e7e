const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

/** A number that sorts by date. 01/02/2026 is not read, since it may be either of two days. */
export function dateIn(heading: string): number | null {
  const text = heading.slice(0, 200).toLowerCase();
  const parts = (
    /(?<year>\d{4})[-/.年년] ?(?<month>\d{1,2})[-/.月월] ?(?<day>\d{1,2})/.exec(text) ??
    /(?<day>\d{1,2})\. ?(?<month>\d{1,2})\. ?(?<year>\d{4})/.exec(text) ??
    /(?<day>\d{1,2})(?:st|nd|rd|th|\.)? (?<month>[a-z]{3})[a-z]*\.?,? (?<year>\d{4})/.exec(text) ??
    /\b(?<month>[a-z]{3})[a-z]*\.? (?<day>\d{1,2})(?:st|nd|rd|th)?,? (?<year>\d{4})/.exec(text)
  )?.groups;
  if (!parts) return null;
  const month = Number(parts.month) || MONTHS.indexOf(parts.month ?? "") + 1;
  return month > 0 ? Number(parts.year) * 10_000 + month * 100 + Number(parts.day) : null;
}

export function startsWithDate(text: string): boolean {
  return /^[[(]?\d/.test(text) && dateIn(text.slice(0, 20)) !== null;
}
