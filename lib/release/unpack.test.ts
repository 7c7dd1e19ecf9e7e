import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { textsIn } from "./unpack";

test.each([
  ["unpacks to more than the limit", () => gzipSync(Buffer.alloc(129 * 2 ** 20), { level: 1 })],
  ["is cut off", () => gzipSync("some text ".repeat(100)).subarray(0, 20)],
  ["is nested too deeply", () => gzipSync(gzipSync(gzipSync(gzipSync(gzipSync("some text")))))],
  ["is of another kind", () => Buffer.from("fd377a585a00", "hex")],
])("an archive that %s is reported as unread", async (_, archive) => {
  const onUnread = vi.fn();
  for await (const _text of textsIn(archive(), onUnread));
  expect(onUnread).toHaveBeenCalledOnce();
});
