import { execFileSync } from "node:child_process";
import { linkSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { expect, onTestFinished, test } from "vitest";
import { makeScratch } from "../../test/scratch";
import { findBrowser } from "./browser";
import { compareScreenshots } from "./compare";
import { isScreenshot } from "./pictures";
import { readUntrusted } from "./screenshots";

function png(width, height, grey = 255) {
  const picture = new PNG({ width, height });
  picture.data.fill(Buffer.from([grey, grey, grey, 255]));
  return PNG.sync.write(picture);
}
const page = (bytes, status = 200) => ({ load: { status, errors: [] }, png: bytes });

function scratch() {
  const made = makeScratch();
  onTestFinished(made.remove);
  return made;
}

test("only a plain file of a bounded size is read from the sandbox", async () => {
  const { dir, write } = scratch();
  const at = (name) => join(dir, name);
  write(dir, { plain: "text", owners: "private", linked: "private", huge: "", "folder/file": "" });
  symlinkSync(at("owners"), at("link"));
  linkSync(at("linked"), at("hard"));
  truncateSync(at("huge"), 101);
  execFileSync("mkfifo", [at("pipe")]);
  expect(String(await readUntrusted(at("plain"), 100))).toBe("text");
  for (const name of ["link", "hard", "huge", "pipe", "folder", "absent"])
    expect(await readUntrusted(at(name), 100), name).toBeNull();
});

test("only a PNG of a screenshot's size counts as a picture", () => {
  const sound = png(4, 4);
  const edited = (edit) => {
    const copy = Buffer.from(sound);
    edit(copy);
    return copy;
  };
  const others = [
    Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'),
    sound.subarray(0, 20),
    edited((bytes) => bytes.writeUInt32BE(100_000, 16)),
    edited((bytes) => bytes.writeUInt32BE(100_000, 20)),
    edited((bytes) => bytes.writeUInt8(1, 28)),
    Buffer.concat([sound.subarray(0, 33), sound.subarray(8)]),
  ];
  expect([sound, ...others].map(isScreenshot)).toEqual([true, ...others.map(() => false)]);
});

test.each([
  ["a page that has only grown", page(png(4, 4)), page(png(4, 8)), { result: "changed", share: 0.5 }],
  ["a slightly darker page", page(png(4, 4)), page(png(4, 4, 248)), { result: "changed", share: 1 }],
  ["two equal error pages", page(png(4, 4), 500), page(png(4, 4), 500), { cause: "it answers 500, as on main" }],
  ["a path that neither has", page(png(4, 4), 404), page(png(4, 4), 404), { result: "failed" }],
  ["a refusal on both", page(png(4, 4), 401), page(png(4, 4), 401), { result: "failed" }],
  ["a damaged picture", page(png(4, 4)), page(png(4, 4).subarray(0, 45)), { cause: "its picture is damaged" }],
])("%s is not the same", async (_, before, after, expected) => {
  expect(await compareScreenshots(before, after)).toMatchObject(expected);
});

test("the newest browser that Playwright has installed comes before one on the PATH, and a named one alone counts", () => {
  const { user, write } = scratch();
  const shell = (revision) => `.cache/ms-playwright/chromium_headless_shell-${revision}/linux64/chrome-headless-shell`;
  const env = { PATH: join(user, "bin") };
  write(user, { "bin/chromium": "#!" });
  expect(findBrowser(env, user)).toBe(join(user, "bin/chromium"));
  write(user, { [shell(999)]: "#!", [shell(1200)]: "#!" });
  expect(findBrowser(env, user)).toBe(join(user, shell(1200)));
  expect(findBrowser(env, user, "other")).toBeNull();
});
