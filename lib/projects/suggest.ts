import * as z from "zod";
import { parseJson } from "@/lib/process";
import type { ProjectScan } from "@/lib/types";
import { filesIn, tryRepoFile } from "./repo-files";

type Suggested = ProjectScan["suggested"];

interface Repo {
  has(file: string): boolean;
  read(file: string): string;
}

/** Commands that the repo's files point to. They are fixed texts: nothing from the repo gets into one. */
export function suggestCommands(path: string): Suggested {
  const files = new Set(filesIn(path, "", /./));
  const repo: Repo = {
    has: (file) => files.has(file),
    read: (file) => (files.has(file) ? (tryRepoFile(path, file, 1024 * 1024)?.text ?? "") : ""),
  };
  const stacks = [node(repo), python(repo), ...others(repo)].filter((stack) => stack !== null);
  const stack = stacks.find(({ check }) => check) ?? stacks[0];
  return {
    setup: stack?.setup ?? null,
    check: stack?.check ?? makeTarget(repo),
    commitCheck: commitlint(repo),
    preview: devServer(repo),
  };
}

/** Only a `dev` script that is one call of Next or Vite, with no port of its own. */
function devServer(repo: Repo): string | undefined {
  const script = manifest.safeParse(parseJson(repo.read("package.json"))).data?.scripts.dev;
  const plain =
    typeof script === "string" && /^(next|vite)( dev| serve)?( --(?!port|open)[\w-]+)*$/.test(script.trim());
  const [tool] = packageManager(repo);
  return plain ? `${tool} run dev ${tool === "npm" ? "-- " : ""}--port $PORT` : undefined;
}

/** Only where the repo has both its rules and the package: `npx` would otherwise fetch a tool that cannot load them. */
function commitlint(repo: Repo): string | undefined {
  const text = repo.read("package.json");
  const endings = ["js", "cjs", "mjs", "ts", "cts", "mts"];
  const configs = [
    ...["", ".json", ".yaml", ".yml", ...endings.map((ending) => `.${ending}`)].map(
      (ending) => `.commitlintrc${ending}`,
    ),
    ...endings.map((ending) => `commitlint.config.${ending}`),
  ];
  const hasRules = configs.some(repo.has) || /"commitlint"\s*:\s*\{/.test(text);
  if (!hasRules || !/"(@commitlint\/[\w-]+|commitlint)"\s*:/.test(text)) return undefined;
  return packageManager(repo)[0] === "yarn" ? "yarn commitlint" : "npx commitlint";
}

const manifest = z.object({
  scripts: z.record(z.string(), z.unknown()).default({}),
  dependencies: z.record(z.string(), z.unknown()).default({}),
  devDependencies: z.record(z.string(), z.unknown()).default({}),
});

function node(repo: Repo): Suggested | null {
  let found: z.infer<typeof manifest>;
  try {
    found = manifest.parse(JSON.parse(repo.read("package.json")));
  } catch {
    return null;
  }
  const [tool, install] = packageManager(repo);
  const script = ["test", "check", "typecheck", "build", "lint"].find((name) => {
    const command = found.scripts[name];
    return typeof command === "string" && !command.includes("no test specified");
  });
  const needsPackages = Object.keys({ ...found.dependencies, ...found.devDependencies }).length > 0;
  // `bun test` is Bun's own runner, not the script.
  const run = script === "test" && tool !== "bun" ? "test" : `run ${script}`;
  return { setup: install ?? (needsPackages ? "npm install" : null), check: script ? `${tool} ${run}` : null };
}

function packageManager(repo: Repo): [tool: string, install: string | null] {
  if (repo.has("pnpm-lock.yaml")) return ["pnpm", "pnpm install --frozen-lockfile"];
  if (repo.has("bun.lock") || repo.has("bun.lockb")) return ["bun", "bun install --frozen-lockfile"];
  if (repo.has("yarn.lock"))
    return ["yarn", `yarn install --${repo.has(".yarnrc.yml") ? "immutable" : "frozen-lockfile"}`];
  return ["npm", repo.has("package-lock.json") ? "npm ci" : null];
}

function python(repo: Repo): Suggested | null {
  const files = ["pyproject.toml", "requirements.txt", "requirements-dev.txt", "setup.cfg", "pytest.ini"];
  if (!files.some(repo.has)) return null;
  const usesPytest = repo.has("conftest.py") || files.some((file) => repo.read(file).includes("pytest"));
  const using = (setup: string | null, prefix: string) => ({ setup, check: usesPytest ? `${prefix}pytest` : null });
  if (repo.has("uv.lock")) return using("uv sync --frozen", "uv run ");
  if (repo.has("poetry.lock")) return using("poetry install", "poetry run ");
  const lists = files.filter((file) => file.endsWith(".txt") && repo.has(file)).map((file) => `-r ${file}`);
  if (lists.length === 0) return using(null, "python3 -m ");
  return using(`python3 -m venv .venv && .venv/bin/pip install ${lists.join(" ")}`, ".venv/bin/");
}

const STACKS: [file: string, setup: string | null, check: string][] = [
  ["Cargo.toml", "cargo fetch", "cargo test"],
  ["go.mod", "go mod download", "go test ./..."],
  [".rspec", "bundle install", "bundle exec rspec"],
  ["mix.exs", "mix deps.get", "mix test"],
  ["Package.swift", null, "swift test"],
  ["gradlew", null, "./gradlew test"],
  ["pom.xml", null, "mvn test"],
  ["deno.json", null, "deno test"],
];

function others(repo: Repo): Suggested[] {
  return STACKS.filter(([file]) => repo.has(file)).map(([, setup, check]) => ({ setup, check }));
}

function makeTarget(repo: Repo): string | null {
  const target = /^(test|check):/m.exec(repo.read("Makefile"))?.[1];
  return target ? `make ${target}` : null;
}
