import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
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

const files = ["lib", "db", "workers", "components", "e2e", "test"]
  .flatMap((folder) => readdirSync(join(import.meta.dirname, folder), { recursive: true }).map((f) => `${folder}/${f}`))
  .filter((file) => file.endsWith(".test.ts") && !file.startsWith("e2e/services/"));

/** Loading Chief takes longer than most files' tests, so files share their processes, unless they mock or change one. */
const changesItsProcess = (file: string) =>
  /\bvi\.|process\.(chdir|env\.\w+ =)/.test(readFileSync(join(import.meta.dirname, file), "utf8"));

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    projects: [false, true].map((isolate) => ({
      extends: true,
      test: {
        name: isolate ? "alone" : "shared",
        isolate,
        include: files.filter((f) => changesItsProcess(f) === isolate),
      },
    })),
    env: { TZ: "UTC" },
    // Tests wait on real processes. The limit only ends a hang; speed is the benchmark's business.
    testTimeout: 180_000,
    hookTimeout: 60_000,
    // More than there are cores, as many tests sit out a time limit or an agent's retries.
    maxWorkers: availableParallelism() + 3,
    sequence: { sequencer: SlowFirst },
  },
});
