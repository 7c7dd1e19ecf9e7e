/** A test file for `src/<module>.js`. Each case is its name and one assertion. */
export function testFile(module: string, names: string, cases: Record<string, string>): string {
  const tests = Object.entries(cases).map(([name, assertion]) => `\ntest("${name}", () => {\n  ${assertion};\n});\n`);
  return `import assert from "node:assert/strict";
import { test } from "node:test";
import { ${names} } from "../src/${module}.js";
${tests.join("")}`;
}
