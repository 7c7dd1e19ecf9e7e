import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";
import { BROWSER_FLAGS, findBrowser } from "./scripts/browser.js";

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  // One more than there are cores, as a test often waits for its page or its Chief.
  workers: availableParallelism() + 1,
  retries: 0,
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  // Tests wait on real processes. These limits only end a hang.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    browserName: "chromium",
    // The same engine without a browser's windows, on a quarter less processor time.
    launchOptions: { executablePath: findBrowser(["chromium-headless-shell"]), args: BROWSER_FLAGS },
    screenshot: "only-on-failure",
  },
});
