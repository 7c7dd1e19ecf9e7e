import { MAX_BODY_BYTES } from "@/lib/display";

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
