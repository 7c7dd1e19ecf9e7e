/**
 * The last `size` bytes of a stream of text. Kept as strings, each piece would live long enough to reach V8's old
 * generation, which is collected only once it has grown by tens of megabytes.
 */
export function keepTail(size: number) {
  let bytes = Buffer.alloc(0);
  let used = 0;
  return {
    push(text: string) {
      const length = Buffer.byteLength(text);
      if (used + length > bytes.length) {
        const kept = bytes.subarray(Math.max(0, used - size), used);
        if (kept.length + length > bytes.length) bytes = Buffer.allocUnsafeSlow(2 * (kept.length + length));
        used = kept.copy(bytes);
      }
      used += bytes.write(text, used);
    },
    /** At most this many bytes, from the start of a character. */
    last(count: number): string {
      let from = Math.max(0, used - Math.min(count, size));
      while (from < used && (bytes.readUInt8(from) & 0xc0) === 0x80) from++;
      return bytes.toString("utf8", from, used);
    },
  };
}
