import { wordsOfTodoTxt } from "@/lib/readers";

/** A title's letters and digits, as far as a clipped title still has them. */
export function wordsKey(title: string): string {
  const bare = wordsOfTodoTxt(title).replace(
    /\[(P|US ?\d+)\]|^\d+(\)\.|\.\)|[.)](?=\p{L}))|^#+ |<\/?(span|label|input)\b[^<>]*>|^(\/\/+ ?|@)(TODO|FIXME|[Tt]odo)/gu,
    "",
  );
  return bare
    .toLowerCase()
    .replace(/[^\p{L}\p{N}+#]+/gu, "")
    .slice(0, 70);
}

/** "DONE: Add search — in 3f2a1" was "Add search". */
export function keysOfTicked(title: string): string[] {
  const bare = title.replace(/^\P{L}*done\b/iu, "");
  const cuts = [...bare.matchAll(/ [-–—]+ | [([]| @done| DONE\b|(?<=\S)~~|[✅✔✓]/gu)].map(({ index }) =>
    bare.slice(0, index),
  );
  return [title, bare, ...cuts.reverse()].map(wordsKey);
}

/** "Phase 1 ✅ (done)" is still "Phase 1". */
export function subjectKeys(section = ""): string[] {
  const bare = section.replace(/\([^)]*\)|\b(done|completed?|shipped|in progress|pending|wip)\b/gi, "");
  return bare.split(" / ").map(wordsKey).filter(Boolean);
}

/** "Release (1.2)" is still that with a tick, a state or "3/5" beside it, but it is not "Release (1.3)". */
export function headingKey(heading: string): string {
  const bare = heading.replace(/\b(done|completed?|shipped|in progress|pending|wip)\b|[([]\d+ ?(\/ ?\d+|%)[)\]]/gi, "");
  return (bare.toLowerCase().match(/[\p{L}\p{N}+#]+/gu) ?? []).join(" ");
}
