import { expect, test } from "vitest";
import { likelyFiles, sharedFile } from "./likely-files";

const filesIn = (body) => likelyFiles({ title: "Fix it", body });

test.each([
  ["Round in `src/Cart.ts`, and in ./lib/tax.py.", ["src/cart.ts", "lib/tax.py"]],
  ["See (app/[id]/page.tsx) and README.md", ["app/[id]/page.tsx", "readme.md"]],
  ["Move to Node.js 22.1, e.g. as on https://example.com/a.html or example.org; mail me@example.net", []],
])("%s names %j", (body, files) => {
  expect(filesIn(body)).toEqual(files);
});

test.each([
  ["cart.ts", "src/cart.ts", true],
  ["src/cart.ts", "cart.ts", true],
  ["a/index.ts", "b/index.ts", false],
  ["art.ts", "src/cart.ts", false],
])("%s and %s are one file: %s", (one, other, isShared) => {
  expect(sharedFile([one], [other]) !== undefined).toBe(isShared);
});
