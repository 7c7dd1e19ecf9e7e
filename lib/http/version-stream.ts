import { draftsVersion } from "@/lib/drafts";
import type { Chief } from "@/lib/store";
import { versionOf } from "@/lib/views";

const LOOK_EVERY_MS = 200;
/** The version is sent again after this many looks, so that a page can tell a quiet Chief from a dead connection. */
const QUIET_LOOKS = 40;

/** Server-sent events: the version now, and again whenever it changes. Drafts have one of their own. It ends with its sign-in. */
export function versionStream(chief: Chief, isSignedIn: () => boolean): ReadableStream<Uint8Array> {
  let timer: NodeJS.Timeout;
  let sent = "";
  let sentDrafts = -1;
  let looks = 0;
  return new ReadableStream({
    start(controller) {
      const look = () => {
        try {
          if (++looks % QUIET_LOOKS === 0) sent = "";
          const version = versionOf(chief);
          const drafts = draftsVersion(chief);
          if (version === sent && drafts === sentDrafts) return;
          if (!isSignedIn()) {
            clearInterval(timer);
            return controller.close();
          }
          if (version !== sent) controller.enqueue(Buffer.from(`data: ${version}\n\n`));
          if (drafts !== sentDrafts) controller.enqueue(Buffer.from(`event: drafts\ndata: ${drafts}\n\n`));
          [sent, sentDrafts] = [version, drafts];
        } catch (error) {
          clearInterval(timer);
          controller.error(error);
        }
      };
      timer = setInterval(look, LOOK_EVERY_MS);
      look();
    },
    cancel: () => clearInterval(timer),
  });
}
