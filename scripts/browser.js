import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

/** @param {string} program */
export function onPath(program) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
}

/**
 * The browser for tests: the one in CHIEF_TEST_BROWSER, else one on the PATH, else Playwright's own, else a Mac's.
 * @param {string[]} preferred Programs to look for on the PATH before the usual ones.
 */
export function findBrowser(preferred = []) {
  if (process.env.CHIEF_TEST_BROWSER) return process.env.CHIEF_TEST_BROWSER;
  return [
    ...[...preferred, "chromium", "chromium-browser", "google-chrome"].map(onPath),
    chromium.executablePath(),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
  ].find((path) => path !== undefined && existsSync(path));
}

/** Without these Chromium contacts Google at every start. */
export const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
