import { expect, onTestFinished, test } from "vitest";
import { prepareDatabase } from "@/db/migrate";
import { openHome } from "@/lib/home/paths";
import { suggestCommands } from "@/lib/projects/suggest";
import { openChief } from "@/lib/store/chief";
import { makeScratch } from "../../test/scratch";
import { saveFields } from "./save";

function scratch() {
  const made = makeScratch();
  onTestFinished(made.remove);
  return made;
}

test("the form sets a preview, refuses one that could not work, and takes it out again", async () => {
  const { env } = scratch();
  prepareDatabase(openHome(env));
  const chief = openChief(env, "dashboard");
  onTestFinished(() => chief.sqlite.close());
  const save = (...edits) =>
    saveFields(
      chief,
      "shop",
      edits.map(([key, was, value]) => ({ key: `preview.${key}`, was, value })),
    );
  await expect(save(["paths", "", "/"])).rejects.toThrow("Preview command: expected the command");
  await expect(save(["run", "", "serve"], ["paths", "", "https://example.com"])).rejects.toThrow("starts with /");
  await save(["run", "", "serve"], ["paths", "", "/\n/cart"]);
  expect(chief.config().projects.shop.preview).toMatchObject({ run: "serve", paths: ["/", "/cart"] });
  await save(["run", "serve", ""], ["paths", "/\n/cart", ""]);
  expect(chief.config().projects.shop.preview).toBeUndefined();
});

test.each([
  ["next dev --turbopack", {}, "npm run dev -- --port $PORT"],
  ["vite", { "pnpm-lock.yaml": "" }, "pnpm run dev --port $PORT"],
  ["next dev -p 4000", {}, undefined],
  ["vite build --watch", {}, undefined],
  ["prisma generate && next dev", {}, undefined],
])("the dev script %s suggests a preview only if it is plain", (dev, files, preview) => {
  const { dir, write } = scratch();
  write(dir, { "package.json": JSON.stringify({ scripts: { dev } }), ...files });
  expect(suggestCommands(dir).preview).toBe(preview);
});
