const FILLERS = new Set("a an and at for from in is it of on our please the to with".split(" "));
const SHARE = 0.7;

/** Without case and accents. */
export function foldTitle(title: string): string {
  return title
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "");
}

/** Without fillers and English endings. */
export function titleWords(folded: string): string[] {
  const words = folded.match(/[\p{L}\p{M}\p{N}+#]+/gu)?.filter((word) => !FILLERS.has(word));
  return [...new Set(words?.map((word) => word.replace(/(?<=...)(ing|e?s|ed|e)$/, "")))];
}

/** Most words are shared. "Node 22" and "Node 24" are two jobs, however alike the rest is. */
export function titlesAlike(words: string[], folded: string): boolean {
  // Spares `chief add` from splitting thousands of titles.
  if (words.filter((word) => folded.includes(word)).length < SHARE * words.length) return false;
  const others = titleWords(folded);
  const shared = words.filter((word) => others.includes(word)).length;
  if (shared === 0 || shared / (words.length + others.length - shared) < SHARE) return false;
  const hasOwnNumber = (one: string[], other: string[]) => one.some((word) => /\d/.test(word) && !other.includes(word));
  return !(hasOwnNumber(words, others) && hasOwnNumber(others, words));
}
