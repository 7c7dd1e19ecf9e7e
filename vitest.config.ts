import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,db,workers,components,e2e,test}/**/*.test.ts"],
    exclude: ["e2e/services/**"],
    // Tests wait on real processes. The limit only ends a hang; speed is the benchmark's business.
    testTimeout: 180_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
});
