type Parts = Record<string, unknown>;

const hasParts = (value: unknown): value is Parts =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function sameDraft(a: unknown, b: unknown): boolean {
  if (!hasParts(a) || !hasParts(b)) return JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
  return Object.keys({ ...a, ...b }).every((key) => sameDraft(a[key], b[key]));
}

/**
 * Joins two edits of `base`, field by field. Where both changed one field, `mine` wins, and `displaced` gets the other.
 * Nothing that one side changed is removed by the other.
 */
export function mergeDraft(
  base: unknown,
  mine: unknown,
  theirs: unknown,
  displaced?: (theirs: unknown, mine: unknown) => void,
): unknown {
  if (sameDraft(base, theirs) || sameDraft(mine, theirs)) return mine;
  if (sameDraft(base, mine) || mine == null) return theirs;
  if (theirs == null) return mine;
  if (!hasParts(mine) || !hasParts(theirs)) {
    displaced?.(theirs, mine);
    return mine;
  }
  const before = hasParts(base) ? base : {};
  const merged = Object.keys({ ...theirs, ...mine }).map((key) => [
    key,
    mergeDraft(before[key], mine[key], theirs[key], displaced),
  ]);
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}
