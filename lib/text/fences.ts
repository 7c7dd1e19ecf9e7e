/** The mark of the code fence or the HTML comment that this line opens and leaves open. */
export function opensBlock(line: string): string | null {
  const text = line.trimStart();
  if (text.startsWith("<!--")) return text.includes("-->") ? null : "<!--";
  const [, ticks, tildes] = /^(?:(?:[-*+]|\d+[.)]) +)?(?:(`{3,})[^`]*$|(~{3,}))/.exec(text) ?? [];
  return ticks ?? tildes ?? null;
}

/** The fence or comment that starts at this line. One that is never closed ends with the last line. */
export function blockAt(lines: string[], start: number): { end: number; closed: boolean } | null {
  const mark = opensBlock(lines[start] ?? "");
  if (mark === null) return null;
  for (let end = start + 1; end < lines.length; end++) {
    const text = lines[end]?.trim() ?? "";
    const closes = mark === "<!--" ? text.includes("-->") : text.startsWith(mark) && /^(`+|~+)$/.test(text);
    if (closes) return { end, closed: true };
  }
  return { end: lines.length - 1, closed: false };
}
