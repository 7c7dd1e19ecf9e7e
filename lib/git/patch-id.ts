import { createHash } from "node:crypto";
import { diffWithout, hugeFiles } from "./diff";
import type { Repo } from "./run";

/** Enough of a line to tell its kind. */
const LINE_START = "index ".length;

/**
 * The same for the same change on any base, and "" for no change. `git patch-id` would overlook whitespace.
 * It hashes the diff piece by piece, without what depends on the base. Runs store the result, so it must not change.
 */
export async function patchId(repo: Repo, from: string, to: string): Promise<string> {
  if (from === to) return "";
  const hash = createHash("sha256");
  let isEmpty = true;
  let start = "";
  let rest: "unread" | "kept" | "dropped" = "unread";

  const beginLine = () => {
    if (start.startsWith("index ")) return "dropped";
    const isHunk = start.startsWith("@@ ");
    hash.update(`${isEmpty ? "" : "\n"}${isHunk ? "@@" : start}`, "latin1");
    isEmpty = false;
    return isHunk ? "dropped" : "kept";
  };
  const onData = (chunk: Buffer) => {
    const pieces = chunk.toString("latin1").split("\n");
    for (const [n, piece] of pieces.entries()) {
      const endsLine = n < pieces.length - 1;
      if (rest === "kept") hash.update(piece, "latin1");
      else if (rest === "unread") {
        start += piece;
        if (endsLine || start.length >= LINE_START) rest = beginLine();
      }
      if (endsLine) [start, rest] = ["", "unread"];
    }
  };
  const huge = await hugeFiles(repo, [from, to]);
  await diffWithout(repo, huge, ["--binary", "--no-renames", from, to], { onData });
  for (const { change, path } of huge) hash.update(`\0${change} ${path}`);
  return isEmpty && huge.length === 0 ? "" : hash.digest("hex").slice(0, 24);
}
