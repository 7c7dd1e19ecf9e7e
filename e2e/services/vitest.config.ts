import { join } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": join(import.meta.dirname, "../..") } },
  // The limits only end a hang.
  test: { include: ["e2e/services/*.test.ts"], testTimeout: 180_000, hookTimeout: 60_000, maxWorkers: 3 },
});
