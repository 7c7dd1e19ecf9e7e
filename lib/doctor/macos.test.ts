import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { clocked, world } from "@/e2e/support/night";
import { configSchema, projectSchema } from "@/lib/config/schema";
import { guardedByMacos } from "@/lib/home/guarded";
import { sendTest } from "@/lib/notify/send";
import { inspectProject } from "@/lib/projects/inspect";
import { examineChannels, examineService } from "./dispatcher";

test("the folders that macOS guards are known in any spelling and through a link", () => {
  const w = world();
  w.write(w.user, { "Desktop/shop/a": "" });
  symlinkSync(join(w.user, "Desktop"), join(w.user, "desk"));
  const guarded = (path, platform = "darwin") => guardedByMacos(join(w.user, path), w.user, platform);
  expect(guarded("documents/shop")).toMatch(/read ~\/Documents\. Move it.*Full Disk Access/);
  expect(guarded("desk/shop")).toContain("~/Desktop");
  expect([guarded("Documents-old/shop"), guarded("code/Documents"), guarded("Desktop", "linux")]).toEqual([
    null,
    null,
    null,
  ]);
});

test("doctor names a project that a service could not read, before one is installed", async () => {
  const w = world({ projects: { shop: { path: "~/Documents/shop" } } });
  const { chief } = clocked(w, "2030-01-01T12:00");
  const texts = async (platform) => (await examineService(chief, platform)).map(({ text }) => text).join("\n");
  expect(await texts("darwin")).toMatch(/may not reach shop \(.*Documents\/shop\)\. macOS does not let/);
  expect(await texts("linux")).not.toContain("macOS");
});

test("macOS's refusal to open a project is explained, and not taken for a broken repo", async () => {
  const w = world();
  const path = join(w.user, "Downloads/shop");
  w.write(path, { ".git/HEAD": "" });
  const refusal = "fatal: Unable to read current working directory: Operation not permitted";
  w.write(w.dir, { "bin/git": `#!/bin/sh\necho '${refusal}' >&2\nexit 128\n` });
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  onTestFinished(() => platform.mockRestore());
  const env = { ...w.env, PATH: join(w.dir, "bin") };
  const { problem } = await inspectProject({ name: "shop", path, problem: null }, projectSchema.parse({}), env);
  expect(problem).toMatch(/^Chief may not read .*~\/Downloads/);
});

test("on a Mac, doctor and the test message say that Script Editor must be allowed to notify", async () => {
  const desktopOnly = configSchema.parse({});
  expect(examineChannels(desktopOnly, "darwin")).toMatchObject([{ fix: expect.stringContaining("Script Editor") }]);
  expect(examineChannels(desktopOnly, "linux")).toEqual([]);
  expect(examineChannels(configSchema.parse({ notify: { channels: [] } }), "darwin")).toEqual([]);

  const w = world();
  w.env.PATH = join(w.dir, "bin");
  w.write(w.env.PATH, { "notify-send": "#!/bin/sh\n", osascript: "#!/bin/sh\n" });
  const { chief } = clocked(w, "2030-01-01T12:00");
  expect((await sendTest(chief, { type: "desktop" }, "darwin")).advice).toContain("Script Editor");
  expect((await sendTest(chief, { type: "desktop" }, "linux")).advice).toBeUndefined();
});
