import { expect, test } from "vitest";
import { gainsAssertion, namesSomethingMissing } from "./assertions";

/** A test that only names something new, and a line that makes it a real one. */
test.each([
  [
    "a.test.ts",
    'import {\n  expect,\n  it,\n} from "vitest";\nit("should add", () => { expect(true).toBe(true); });',
    "expect(add(1)).toBe(2);",
  ],
  [
    "a.test.js",
    'const assert = require("assert");\nconst { check } = require("../a");\nassert.ok(true);\n// assert(a)',
    "assert.equal(a(), 2);",
  ],
  ["b.test.ts", 'import { expect } from "a"; import assert from "b";', 'import a from "../a"; assert.ok(a());'],
  ["a.test.cjs", 'const a = require("../a"), assert = require("assert"); test("a", () => {});', "assert.ok(a());"],
  [
    "test_a.py",
    'from a import (\n  verify,\n)\ndef test_should_fail():\n    """Asserts it."""\n    assert True',
    "    assert verify(1)",
  ],
  ["a_test.go", 'import (\n\t"a/assert"\n)\nfunc TestEqual(t *testing.T) {\n\t_ = Add\n}', 't.Errorf("wrong")'],
  ["tests/a.rs", "use a::check;\n#[test]\nfn checks() { assert!(true); }", "assert_eq!(add(1), 2);"],
  ["a_spec.rb", 'require "a"\nit "should add" do\nend', "expect(add(1)).to eq(2)"],
  ["tests/a.sh", "#!/bin/sh\n. ./new.sh\ntrue", 'test "$(add 1)" = 2'],
])("an empty %s is told from a real one", (path, empty, line) => {
  const real = `${empty}\n${line}\n`;
  expect(gainsAssertion(path, "", empty)).toBe(false);
  expect(gainsAssertion(path, empty, real)).toBe(true);
  expect(gainsAssertion(path, real, `${real}${empty}`)).toBe(false);
});

test("a failed assertion is not taken for a missing name", () => {
  expect(namesSomethingMissing("ImportError: cannot import name 'add' from 'a'")).toBe(true);
  expect(namesSomethingMissing("./a_test.go:5:6: undefined: Add")).toBe(true);
  expect(namesSomethingMissing("AssertionError: expected 1 to equal 2")).toBe(false);
});
