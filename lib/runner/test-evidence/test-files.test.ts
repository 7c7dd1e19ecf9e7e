import { expect, test } from "vitest";
import { fileRoles } from "./test-files";

const USUAL = {
  test: `src/cart.test.ts packages/a/src/Cart.spec.tsx src/__tests__/cart.js test/cart.js test.js test-cart.mjs
    e2e/login.ts test_cart.py shop/cart_test.py shop/tests.py tests/unit/cart.py cart_test.go crates/a/tests/cart.rs
    src/cart/tests.rs spec/models/cart_spec.rb test/cart_test.rb spec/cartSpec.js cart.bats scripts/test_deploy.sh
    tests/deploy.sh cart-test.ts test-cart.mts`,
  support: `src/__snapshots__/cart.test.ts.snap src/__mocks__/db.ts test/fixtures/a.test.js test/helpers/db.js
    src/test-utils.tsx src/setupTests.ts conftest.py tests/__init__.py tests/data.json pkg/testdata/in.txt
    tests/common/mod.rs src/snapshots/a.snap spec/spec_helper.rb spec/support/login.rb test/test_helper.rb`,
  code: `src/cart.ts src/latest.ts src/contest.py lib/test-review.ts lib/test-runner.js attest/sign.go src/lib.rs
    spec/openapi.yaml tests/README.md docs/testing.md package.json src/utils/format.ts`,
};

test.each(Object.entries(USUAL))("by the usual conventions, these are %s", (role, paths) => {
  const roleOf = fileRoles([]);
  expect(paths.split(/\s+/).filter((path) => roleOf(path) !== role)).toEqual([]);
});

test("the project's globs add tests and take some out", () => {
  const roleOf = fileRoles(["t/", "*.check.php", "./qa/*.lua", "!app/test"]);
  const paths = ["t/a.t", "lib/x/A.check.php", "qa/a.lua", "x/qa/a.lua", "app/test/page.tsx", "test/a.js"];
  expect(paths.map(roleOf)).toEqual(["test", "test", "test", "code", "code", "test"]);
});
