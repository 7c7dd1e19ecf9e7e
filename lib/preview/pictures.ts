import { join } from "node:path";
import type { Home } from "@/lib/home";
import { MAX_PICTURE_HEIGHT, type PictureKind, SCREENS } from "@/lib/types";

export interface Picture {
  width: number;
  height: number;
  /** Four bytes to a pixel. */
  data: Buffer;
}

export const MAX_PICTURE_BYTES = 12 * 2 ** 20;

/** Among the run's logs, so that it is pruned with them. */
export function pictureFile(home: Home, folder: string, shot: number, kind: PictureKind): string {
  return join(home.logs, folder, `${shot}-${kind}.png`);
}

/** The signature, and the start of the header that must follow it. */
const PNG_START = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");

/** Whether these bytes claim to be a PNG of a screenshot's size. Any code in the sandbox may have made them. */
export function isScreenshot(bytes: Buffer): boolean {
  if (bytes.length < 33 || !bytes.subarray(0, 16).equals(PNG_START)) return false;
  const [width, height, interlaced] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20), bytes[28]];
  // The decoder would inflate an interlaced picture without limit, and believe a second header over the first.
  if (!width || !height || width > SCREENS.desktop.width || height > MAX_PICTURE_HEIGHT || interlaced) return false;
  for (let at = 33; at + 8 <= bytes.length; at += 12 + bytes.readUInt32BE(at))
    if (bytes.toString("latin1", at + 4, at + 8) === "IHDR") return false;
  return true;
}

/** Null if it is damaged. */
export async function decodePicture(bytes: Buffer): Promise<Picture | null> {
  const { default: pngjs } = await import("pngjs");
  try {
    return pngjs.PNG.sync.read(bytes);
  } catch {
    return null;
  }
}

/** No page has this colour all over, so what one picture has and the other lacks counts as different. */
const PADDING = Buffer.from([255, 0, 254, 255]);

function padded({ width, height, data }: Picture, toWidth: number, toHeight: number): Buffer {
  if (width === toWidth && height === toHeight) return data;
  const all = Buffer.alloc(4 * toWidth * toHeight, PADDING);
  for (let row = 0; row < height; row++) data.copy(all, 4 * row * toWidth, 4 * row * width, 4 * (row + 1) * width);
  return all;
}

/** The share of pixels that differ, and a PNG that marks them. Null if none does. */
export async function differenceOf(before: Picture, after: Picture): Promise<{ share: number; png: Buffer } | null> {
  const [{ default: pngjs }, { default: pixelmatch }] = await Promise.all([import("pngjs"), import("pixelmatch")]);
  const [width, height] = [Math.max(before.width, after.width), Math.max(before.height, after.height)];
  const marked = new pngjs.PNG({ width, height });
  const [one, other] = [padded(after, width, height), padded(before, width, height)];
  // One browser draws both, so there is no noise to allow for. The usual threshold would miss a paler grey.
  const pixels = pixelmatch(one, other, marked.data, width, height, { threshold: 0.01, includeAA: true, alpha: 0.25 });
  return pixels ? { share: pixels / (width * height), png: pngjs.PNG.sync.write(marked, { filterType: 2 }) } : null;
}
