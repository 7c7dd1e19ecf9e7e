import type { Chief } from "@/lib/store";
import { versionOf } from "@/lib/views";

const LOOK_EVERY_MS = 200;

/** Server-sent events: the version now, and again whenever it changes. */
export function versionStream(chief: Chief): ReadableStream<Uint8Array> {
  let timer: NodeJS.Timeout;
  let sent = "";
  return new ReadableStream({
    start(controller) {
      const look = () => {
        try {
          const version = versionOf(chief);
          if (version !== sent) controller.enqueue(Buffer.from(`data: ${version}\n\n`));
          sent = version;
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
