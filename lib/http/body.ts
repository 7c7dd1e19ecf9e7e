/** Below the 10 MB at which Next cuts a body short and still runs the handler on what is left. */
export const MAX_BODY_MB = 8;
export const MAX_BODY_BYTES = MAX_BODY_MB * 1024 * 1024;

/** A chunked body states no length, so it has to be counted. This uses the stream up. */
export async function overflows(body: ReadableStream<Uint8Array>): Promise<boolean> {
  const reader = body.getReader();
  for (let bytes = 0; bytes <= MAX_BODY_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) return false;
    bytes += value.length;
  }
  return true;
}
