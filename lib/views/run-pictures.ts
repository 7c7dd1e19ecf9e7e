import { readFile } from "node:fs/promises";
import { settingsOf } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import { pictureFile, readTryOuts } from "@/lib/preview";
import { getRun, journalOf, previewOf } from "@/lib/runs";
import { type Chief, dispatcherPresence } from "@/lib/store";
import { formatTime } from "@/lib/text";
import type { PictureKind } from "@/lib/types";

/** One picture of the run's change as it is now, as a data URL, since an `<img>` cannot sign in. Null once it is pruned. */
export async function readPicture(chief: Chief, runId: number, entry: number, shot: number, kind: PictureKind) {
  const current = previewOf(journalOf(chief, runId), getRun(chief, runId));
  if (current?.entry !== entry || !current.preview.shots[shot]?.pictures.includes(kind))
    throw new ChiefError("not-found", "The change as it is now has no such picture.");
  const png = await readFile(pictureFile(chief.home, current.preview.folder, shot, kind)).catch(() => null);
  return png && `data:image/png;base64,${png.toString("base64")}`;
}

export type TryOutView = ReturnType<typeof readTryOut>;

/** What "Try it" shows at gate two. A paired device could not reach this machine's loopback. */
export function readTryOut(chief: Chief, runId: number, question: number, onThisMachine: boolean) {
  const offered = settingsOf(chief.config(), getRun(chief, runId).project).preview !== undefined;
  const stored = readTryOuts(chief).get(runId);
  const dispatching = dispatcherPresence(chief) === "scheduled";
  // What a dead dispatcher served has ended with it.
  const stands = stored?.question === question && (dispatching || !["starting", "running"].includes(stored.state));
  const tryOut = onThisMachine && stands ? { ...stored, until: formatTime(stored.until, chief.now()) } : null;
  return { offered, onThisMachine, dispatching, tryOut };
}
