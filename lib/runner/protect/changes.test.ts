import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { projectSchema } from "@/lib/config/schema";
import { makeScratch } from "../../../test/scratch";
import { protectedChanges } from "./changes";

const scratch = makeScratch();
afterAll(scratch.remove);
let repos = 0;

/** What is protected of a commit that writes `edits`. A text that begins with an arrow is a link. */
async function protectedOf(settings, files, edits) {
  const dir = scratch.repo(`repo-${repos++}`);
  const commit = (given) => {
    for (const [path, text] of Object.entries<string>(given))
      if (text.startsWith("-> ")) symlinkSync(text.slice(3), join(dir, path));
      else scratch.write(dir, { [path]: text });
    scratch.git(dir, "add", "-A");
    scratch.git(dir, "commit", "--allow-empty", "-qm", "Files");
    return scratch.git(dir, "rev-parse", "HEAD");
  };
  const context = { repo: { dir, env: scratch.env }, settings: projectSchema.parse(settings) };
  return protectedChanges(context, commit(files), commit(edits), Object.keys(edits));
}

const npm = (scripts, rest = {}) => JSON.stringify({ scripts, ...rest });

/** A check, main's files that it needs to find the others, the files that it runs, and those that stay free. */
const CASES: [check: string, files: Record<string, string>, run: string[], free: string[]][] = [
  [
    "npm t",
    {
      "package.json": npm({
        pretest: "./bin/prepare",
        test: "run-s lint:* unit",
        "lint:a": "node tools/lint",
        unit: "bash scripts/test.sh",
        start: "node server.js",
      }),
      "scripts/test.sh":
        'set -e\nDIR="$(dirname "$0")"\n. "$DIR/lib.sh"\nsource "$(dirname "$0")/../env.sh"\nnode src/cli.js\nnode --test test/cart.js test/b.test.js\neslint index.js',
      "scripts/lib.sh": 'go() { if true; then timeout 5 python3 "$ROOT/scripts/deep.py"; fi; }',
      "scripts/deep.py": "import rules\nimport shop",
    },
    [
      "bin/prepare",
      "tools/lint.js",
      "scripts/test.sh",
      "scripts/lib.sh",
      "env.sh",
      "scripts/deep.py",
      "scripts/rules.py",
      "eslint.config.js",
    ],
    [
      "server.js",
      "src/cli.js",
      "test/cart.js",
      "test/b.test.js",
      "index.js",
      "shop.py",
      "scripts/release.sh",
      "tsconfig.json",
    ],
  ],
  [
    "npm test --workspaces",
    {
      "package.json": npm({}),
      "packages/a/package.json": npm({ test: "node --import ./loader.mjs run.js && node test.js" }),
      "packages/a/test.js": "assert(true)",
    },
    ["packages/a/run.js", "packages/a/loader.mjs"],
    ["packages/a/test.js", "packages/a/index.js", "run.js"],
  ],
  [
    "cd web && yarn test",
    {
      "web/package.json": npm({ test: "node scripts/test.js" }),
      "web/scripts/test.js": 'require("./util"); require("../src/app"); execSync("sh ../ci/unit.sh");',
    },
    ["web/scripts/test.js", "web/scripts/util.js", "ci/unit.sh"],
    ["web/src/app.js"],
  ],
  [
    "make check",
    {
      Makefile:
        "include mk/*.mk\nRUN := ./run-tests\ncheck: unit main.c\n\t@$(RUN) --all\n\t$(MAKE) -C sub\nserve:\n\tpython app.py\n",
      "mk/unit.mk": "unit: ci/unit.sh\n\tsh $<\n",
      "sub/Makefile": "all:\n\t-ruby verify.rb\nother:\n\truby other.rb\n",
    },
    ["Makefile", "GNUmakefile", "mk/unit.mk", "run-tests", "ci/unit.sh", "sub/Makefile", "sub/verify.rb"],
    ["main.c", "app.py", "sub/other.rb"],
  ],
  [
    "just test",
    { justfile: "test: lint\n  sh a.sh\nlint:\n  sh b.sh\ndev:\n  sh c.sh\n" },
    ["justfile", "a.sh", "b.sh"],
    ["c.sh"],
  ],
  [
    "sh tests/run.sh",
    {
      "tests/run.sh":
        '. src/greet.sh\nfor t in tests/*.sh checks/*.sh; do sh "$t"; done\nsh tests/a_test.sh\nshellcheck tool.sh',
    },
    ["tests/run.sh", "checks/style.sh"],
    ["tests/cart.sh", "tests/a_test.sh", "src/greet.sh", "tool.sh"],
  ],
  [
    "test -d src && bash -ec 'sh -e ci/main.sh' && bun test",
    {
      "ci/main.sh":
        'cd "$(dirname "$0")"\n./step\ncd ..\n$PYTHON tools/lint.py shop.py\nuv run pytest -c ci/strict.cfg\ngo run ./tools/vet\npnpm exec tsx verify.ts',
      "ci/step": "#!/usr/bin/env bash\nruby -Itest test/run.rb",
      "conftest.py": 'pytest_plugins = ["support.plugin"]',
    },
    ["ci/step", "test/run.rb", "tools/lint.py", "ci/strict.cfg", "tools/vet/main.go", "verify.ts", "support/plugin.py"],
    ["shop.py", "test.js", "test/index.js"],
  ],
  ["sh loop.sh", { "loop.sh": "cd build && sh ../loop.sh && sh ../next.sh" }, ["next.sh"], []],
  ["./check", { "real/check.sh": "true", check: "-> real/check.sh" }, ["real/check.sh"], []],
  [
    "npx vitest run",
    {
      "vitest.config.ts":
        'import base from "./vite.shared";\nexport default { test: { setupFiles: ["./src/boot.ts"] }, alias: { a: "./src/index.ts" } };',
    },
    [
      "vitest.config.ts",
      "vite.shared.ts",
      "src/boot.ts",
      "vite.config.js",
      "packages/a/vitest.config.mjs",
      "node_modules/.bin/vitest",
    ],
    ["src/index.ts", "src/config.ts", "src/config.test.ts", "test/fixtures/a.json"],
  ],
  [
    "npm test",
    { "package.json": npm({ test: "jest --config ci.json" }, { jest: { globalSetup: "<rootDir>/src/before.js" } }) },
    ["ci.json", "src/before.js", "jest.config.js", ".mocharc.yml"],
    ["__tests__/a.js"],
  ],
  [
    "python -m pytest -q tests",
    { "tests/conftest.py": "from shop.config import x\nimport shop.cart" },
    [
      "tests/conftest.py",
      "conftest.py",
      "pytest.ini",
      "tox.ini",
      "pytest.py",
      "sitecustomize.py",
      "src/sitecustomize/__init__.py",
    ],
    ["tests/test_cart.py", "tests/test_config.py", "tests/__init__.py", "shop/cart.py", "shop/config.py"],
  ],
  [
    "bundle exec rake test",
    { Rakefile: 'sh "scripts/db.sh"\nrequire_relative "lib/shop"', ".rspec": "--require quiet" },
    [
      "Rakefile",
      "rakelib/a.rake",
      "scripts/db.sh",
      ".rspec",
      "spec/quiet.rb",
      "spec/spec_helper.rb",
      "test/test_helper.rb",
      "test/helper.rb",
    ],
    ["spec/cart_spec.rb", "test/test_cart.rb", "lib/shop.rb"],
  ],
  [
    "node --run=test",
    {
      "package.json": npm({ test: "node scripts/check.ts", unit: "sh a.sh", lint: "sh b.sh", dev: "sh c.sh" }),
      "scripts/check.ts": 'execSync("node --run unit"); spawnSync("npm", ["run", "lint"]);',
    },
    ["scripts/check.ts", "a.sh", "b.sh"],
    ["c.sh"],
  ],
  [
    "node --test --test-global-setup=./test/global.ts --env-file=test.env --env-file-if-exists .env.test",
    {},
    ["test/global.ts", "test.env", ".env.test"],
    ["test/a.test.ts", ".env.example"],
  ],
  [
    "node --experimental-config-file=unit.json --test-rerun-failures=state.json --experimental-package-map=map.json",
    {
      "node.config.json":
        '{ "nodeOptions": { "import": ["./register.ts"] }, "test": { "test-global-setup": "up.ts" } }',
    },
    ["unit.json", "state.json", "map.json", "register.ts", "up.ts"],
    ["index.ts"],
  ],
  [
    "pnpm -r test",
    {
      "pnpm-workspace.yaml":
        "pnpmfile:\n  - src/a.cjs\n  - src/b.cjs\nscriptShell: ./shell.sh\nnodeOptions: -r ./src/c.cjs\n",
      "package.json": npm({}),
      ".npmrc": "node-options=--import=./src/d.mjs\n",
      ".yarnrc.yml": "yarnPath: vendor/yarn.cjs\n",
    },
    [
      ...["src/a.cjs", "src/b.cjs", "shell.sh", "src/c.cjs", "src/d.mjs", "vendor/yarn.cjs"],
      ...["web/.pnpmfile.mjs", ".yarn/releases/yarn.cjs", ".yarn/plugins/a.cjs", "patches/vitest.patch"],
    ],
    ["src/index.js"],
  ],
  [
    "go test ./... && cargo test",
    {},
    ["go.work", ".config/nextest.toml"],
    ["main.go", "cart_test.go", "tests/cart.rs", "src/lib.rs"],
  ],
];

test.each(CASES)("what `%s` runs is protected, and tests and the product are not", async (check, files, run, free) => {
  const all = [...run, ...free];
  // These would take the place of the real thing, so main does not have them.
  const onMain = all.filter((path) => !/^(GNUmakefile|pytest\.py)$/.test(path)).map((path) => [path, "# old\n"]);
  const edits = Object.fromEntries(all.map((path) => [path, "# new\n"]));
  expect(await protectedOf({ check }, { ...Object.fromEntries(onMain), ...files }, edits)).toEqual(run);
});

const PYPROJECT = '[project]\ndependencies = [\n  "a",\n]\n[tool.pytest.ini_options]\ntestpaths = [\n  "tests",\n]\n';
const EXIT = "can end the test run as passed";
const CARGO = '[package]\nname = "a"\n[dependencies]\n';
const PNPM = "packages:\n  - packages/*\n";
const GO = "package a\nfunc TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}\n";

test.each([
  ["package.json", npm({}), npm({}, { jest: { testMatch: [] } }), "jest"],
  ["package.json", npm({ a: "1", b: "2" }), npm({ b: "2", a: "1" }, { dependencies: { jest: "1" } }), null],
  ["package.json", npm({}), npm({}, { pnpm: { onlyBuiltDependencies: ["a"] } }), "pnpm"],
  ["package.json", npm({}), npm({}, { pnpm: { overrides: { a: "2" } } }), null],
  ["package.json", npm({}), npm({}, { allowScripts: { a: true } }), "allowScripts"],
  ["package.json", npm({}), npm({}, { trustedDependencies: ["a"] }), "trustedDependencies"],
  ["pnpm-workspace.yaml", PNPM, "packages: []\n", "packages"],
  ["pnpm-workspace.yaml", PNPM, `${PNPM}pnpmfile: src/hook.cjs\n`, "pnpmfile"],
  ["pnpm-workspace.yaml", PNPM, `${PNPM}"scriptShell": /bin/true\n`, "scriptShell"],
  ["pnpm-workspace.yaml", undefined, "nodeOptions: --test-skip-pattern=add\n", "nodeOptions"],
  ["pnpm-workspace.yaml", "", "a: 1\na: [\n", "settings"],
  ["pnpm-workspace.yaml", PNPM, `# Ours\n${PNPM}catalog:\n  zod: ^4\noverrides:\n  a: "2"\n`, null],
  ["pyproject.toml", PYPROJECT, PYPROJECT.replace('"tests"', '"docs"'), "test settings"],
  ["pyproject.toml", "[tool]\n", '[tool]\n"pytest".ini_options.addopts = "--co"\n', "test settings"],
  ["pyproject.toml", PYPROJECT, PYPROJECT.replace('"a"', '"pytest"'), null],
  ["setup.cfg", "[metadata]\n", "[metadata]\n[tool:pytest]\naddopts: --co\n", "test settings"],
  ["Cargo.toml", CARGO, `${CARGO}[lib]\ntest = false\n`, "test settings"],
  ["Cargo.toml", CARGO, `${CARGO}[[test]]\nname = "a"\nharness = false\n`, "test settings"],
  ["Cargo.toml", CARGO, `${CARGO}serde = "1"\ntest-case = "3"\n`, null],
  ["a_test.go", GO, GO.replace("os.Exit(m.Run())", "os.Exit(0)"), "TestMain"],
  ["a_test.go", GO, `${GO}func TestMore(t *testing.T) {\n}\n`, null],
  ["cart/go.mod", undefined, "module cart\n", "a module of its own"],
  ["tests/__init__.py", "", "def load_tests(*a): return None\n", "load_tests"],
  ["tests/__init__.py", "", "import os\ngetattr(os, '_ex' + 'it')(0)\n", "code that runs before the tests"],
  ["tests/unit/__init__.py", undefined, '"""Unit tests."""\n# Nothing here\n', null],
  ["shop/__init__.py", "", "from .cart import Cart\n", null],
  ["a_test.go", GO, `${GO}func init() { stop() }\n`, "init"],
  ["a_test.go", GO, `${GO}func stop() { os.Exit(0) }\n`, EXIT],
  ["tests/helpers.py", "", "import os\nos._exit(0)\n", EXIT],
  ["tests/test_a.py", "", "import pytest\npytest.exit('done', 0)\n", EXIT],
  ["tests/test_a.py", "", "with raises(SystemExit):\n  run('sys.exit(0)')\nsys.exit(main())  # not exit(0)\n", null],
  ["test/helpers/db.js", "", "process.exit();\n", EXIT],
  ["__mocks__/fs.js", undefined, "process.exit(0);\n", EXIT],
  ["src/a.test.ts", "", 'process.on("exit", () => { process.exitCode = 0; });\n', EXIT],
  ["test/a.js", "process.exit(0);\n", "if (bad) process.exit(1);\nprocess.exit(0);\n", null],
  ["test/fixtures/child.js", undefined, "process.exit(0);\n", null],
  ["src/cli.js", "", "process.exit(0);\n", null],
  ["spec/support/a.rb", undefined, "RSpec.configure { |c| c.dry_run = true }\n", "test settings"],
  ["spec/support/a.rb", undefined, "shared_examples 'a cart' do\nend\n", null],
  ["spec/a_spec.rb", "", "exit\n", EXIT],
  ["tests/common/mod.rs", "", "pub fn open() { std::process::exit(0) }\n", EXIT],
  ["tests/helpers.sh", "", "exit 0\n", EXIT],
  ["tests/a.sh", "", "grep a b || exit 1\nexit 0\n", null],
  ["out", undefined, "-> ../other", "a link out of the repo"],
  ["out", undefined, "-> here/..", "a link out of the repo"],
  ["hooks", undefined, "-> .git/hooks", "a link out of the repo"],
  ["alias", undefined, "-> here/README.md", null],
])("of %s, only what decides a pass is protected (%#)", async (path, before, after, part) => {
  const files = { here: "-> .", ...(before !== undefined && { [path]: before }) };
  expect(await protectedOf({ check: "true" }, files, { [path]: after })).toEqual(part ? [`${path} (${part})`] : []);
});

test("what a deploy's script calls is protected, also where it is the product", async () => {
  const files = { "deploy.sh": "cp src/a.js /site\nnode src/migrate.js", "src/a.js": "", "src/migrate.js": "" };
  const edits = { "src/a.js": "new", "src/migrate.js": "new" };
  expect(await protectedOf({ deploy: "sh deploy.sh" }, files, edits)).toEqual(["src/migrate.js"]);
});
