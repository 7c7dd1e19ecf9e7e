import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Started late, one of these would be left to run alone. Vitest goes by size until it has timed a file. */
const SLOW = /\/(simulation|outage|real-agents|demo|clis|huge|limits|five-failures|intake|designed)\.test\.ts$/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isSlow = (file: TestSpecification) => Number(SLOW.test(file.moduleId));
    return (await super.sort(files)).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,db,workers,components,e2e,test}/**/*.test.ts"],
    exclude: ["e2e/services/**"],
    // Tests wait on real processes. The limit only ends a hang; speed is the benchmark's business.
    testTimeout: 180_000,
    hookTimeout: 60_000,
    // More than there are cores, as many tests sit out a time limit or an agent's retries.
    maxWorkers: availableParallelism() + 3,
    sequence: { sequencer: SlowFirst },
  },
});
