import { expect, test } from "vitest";
import { world } from "./support/night";

const CODE = `export function grossPrice(net, country) {
  if (net < 0) throw new Error("negative price");
  return net * RATES[country];
}
`;
const PORT = "def gross_price(net, country):\n    return net * VAT[country]\n";
const TEST = 'import { grossPrice } from "../src/tax.js";\nexpect(grossPrice(100, "DE")).toBe(119);\n';
const APP = 'import http from "http";\nstart();\n';
const WIRED =
  'import http from "http";\nimport { grossPrice } from "./tax.js";\nroute("/price", grossPrice);\nstart();\n';
const OUT = { "src/tax.js": null, "test/tax.test.js": null, "src/app.js": APP };
const formatted = (text) => text.replaceAll('"', "'").replaceAll(";", "");

test.each([
  ["a revert that leaves the test", "dropped", { 'Revert "A"': { "src/tax.js": null, "src/app.js": APP } }],
  [
    "a revert after a formatter",
    "dropped",
    {
      Format: { "src/tax.js": formatted(CODE), "src/app.js": formatted(WIRED) },
      "Revert tax": { ...OUT, "src/app.js": formatted(APP) },
    },
  ],
  ["a revert of something else", "done", { Mine: { "mine.js": "x" }, 'Revert "Mine"': { "mine.js": null } }],
  ["a removal with a new version", "dropped", { "Remove tax": { ...OUT, "package.json": '{"version":"2"}' } }],
  ["a removal after a namesake", "dropped", { Styles: { "src/tax.css": ".tax {}" }, "Remove tax": OUT }],
  ["a removal before a namesake", "dropped", { "Remove tax": OUT, Ids: { "scripts/tax.py": "print('export')" } }],
  ["a port, then the removal", "done", { Python: { "shop/pricing.py": PORT }, "Remove the old one": OUT }],
  ["the removal, then a port", "done", { "Remove the old one": OUT, Python: { "shop/pricing.py": PORT } }],
  ["a port that only its message tells", "done", { "Port tax.js": { "pricing.go": "package x" }, Tidy: OUT }],
  [
    "a revert, then the same under another name",
    "done",
    {
      "Revert tax": OUT,
      Again: { "src/vat.js": CODE, "test/vat.test.js": TEST, "src/app.js": WIRED.replace("tax", "vat") },
    },
  ],
])("after %s, the order is %s", async (_, state, commits) => {
  const w = world();
  const repo = w.project("shop", {}, { "src/app.js": APP, "package.json": '{"version":"1"}' });
  const files = { "src/tax.js": CODE, "test/tax.test.js": TEST, "src/app.js": WIRED };
  w.script(
    { builder: ({ write, vars }) => Object.entries(vars.files).forEach((file) => void write(...file)) },
    { files },
  );
  await w.approved("shop", { a: {} });
  await w.drain();
  for (const [message, changes] of Object.entries(commits)) {
    for (const [path, text] of Object.entries(changes))
      text === null ? w.git(repo, "rm", "-q", path) : w.write(repo, { [path]: text });
    w.git(repo, "add", "-A");
    w.git(repo, "commit", "-qm", message);
    await w.drain();
  }
  expect(await w.states()).toEqual({ "shop/a": state });
});
