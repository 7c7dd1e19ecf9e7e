import { join } from "node:path";
import { isWithin, realPath } from "./real-path";

/** macOS asks a terminal's user before it opens these. A launchd job is refused without being asked. */
const GUARDED = ["Documents", "Desktop", "Downloads"];

/** Why a service on a Mac cannot read this path, and the fix. Null anywhere else. */
export function guardedByMacos(path: string, userHome: string, platform = process.platform): string | null {
  if (platform !== "darwin") return null;
  const real = realPath(path).toLowerCase();
  const folder = GUARDED.find((name) => isWithin(real, join(realPath(userHome), name).toLowerCase()));
  if (!folder) return null;
  return `macOS does not let a service read ~/${folder}. Move it elsewhere, such as ~/code, or give ${process.execPath} Full Disk Access in System Settings > Privacy & Security.`;
}

/** The same, for a failure that is macOS's refusal. */
export function refusedByMacos(failure: string, path: string, userHome: string, platform = process.platform) {
  return /\bEPERM\b|operation not permitted/i.test(failure) ? guardedByMacos(path, userHome, platform) : null;
}
