import { spawnSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeScratch, ROOT } from "./scratch";

test("the linter refuses an import against the order of the layers, of a type too, and one that passes an index by", () => {
  const { dir, write, remove, env } = makeScratch();
  onTestFinished(remove);
  for (const name of [".dependency-cruiser.cjs", "tsconfig.json"]) cpSync(join(ROOT, name), join(dir, name));
  symlinkSync(join(ROOT, "node_modules"), join(dir, "node_modules"));
  write(dir, {
    "lib/runner/index.ts": 'export * from "./drive";',
    "lib/runner/drive.ts": "export const drive = 1; export type Drive = 1;",
    "lib/novel/index.ts": "export const novel = 1;",
    "lib/runs/value.ts": 'import { drive } from "@/lib/runner"; drive;',
    "lib/runs/type.ts": 'import type { Drive } from "@/lib/runner"; export type A = Drive;',
    "lib/dispatch/deep.ts": 'import { drive } from "@/lib/runner/drive"; drive;',
    "lib/dispatch/unlisted.ts": 'import { novel } from "@/lib/novel"; novel;',
    "lib/dispatch/right.ts": 'import { drive } from "@/lib/runner"; drive;',
    "components/value.ts": 'import { drive } from "@/lib/runner"; drive;',
    "components/right.ts": 'import type { Drive } from "@/lib/runner"; export type A = Drive;',
  });
  const args = ["lib", "components", "--config", ".dependency-cruiser.cjs"];
  const { status, stdout } = spawnSync(join(ROOT, "node_modules/.bin/depcruise"), args, {
    cwd: dir,
    env,
    encoding: "utf8",
  });
  expect(status).not.toBe(0);
  expect([...stdout.matchAll(/error (\S+): (\S+)/g)].map(([, rule, file]) => `${file} ${rule}`).sort()).toEqual([
    "components/value.ts browser-code-stays-out-of-the-server",
    "lib/dispatch/deep.ts import-a-layer-by-its-index",
    "lib/dispatch/unlisted.ts every-folder-is-a-layer",
    "lib/runs/type.ts runs-imports-only-earlier-layers",
    "lib/runs/value.ts runs-imports-only-earlier-layers",
  ]);
});
