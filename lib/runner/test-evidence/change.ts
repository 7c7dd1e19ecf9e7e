import { CommitFiles, changedPaths, git, gitOrNull, HUGE_BYTES, type Repo, splitOutput } from "@/lib/git";
import { gainsAssertion } from "./assertions";
import { fileRoles } from "./test-files";

/** A test file, or a file that tests use, which main has and the change edits, renames or deletes. */
export interface OldTest {
  path: string;
  renamedTo?: string;
  isSupport: boolean;
}

/** A change, split into tests and code. */
export interface SplitChange {
  code: string[];
  /** Every path among the tests that differs from main. */
  tests: string[];
  old: OldTest[];
  /** It adds or edits a test file, and does not only delete some. */
  bringsTests: boolean;
  /** Files of code that hold tests too. */
  mixed: string[];
}

export async function splitChange(repo: Repo, base: string, commit: string, globs: string[]): Promise<SplitChange> {
  const roleOf = fileRoles(globs);
  const paths = await changedPaths(repo, base, commit);
  const code = paths.filter((path) => roleOf(path) === "code");
  const tests = paths.filter((path) => roleOf(path) !== "code");
  const mixed = await filesWithInlineTests(repo, base, commit, code);
  const change: SplitChange = { code, tests, old: [], bringsTests: false, mixed };
  if (tests.length === 0) return change;

  const listed = await git(repo, ["diff-tree", "-r", "-z", "-M", "--name-status", base, commit]);
  const fields = splitOutput(listed, "\0");
  while (fields.length) {
    const [status = "", before = ""] = fields.splice(0, 2);
    const after = status.startsWith("R") ? (fields.shift() ?? "") : before;
    const isTestNow = status !== "D" && roleOf(after) !== "code";
    change.bringsTests ||= isTestNow;
    if (status === "A" || roleOf(before) === "code") continue;
    const renamedTo = isTestNow && after !== before ? after : undefined;
    change.old.push({ path: before, renamedTo, isSupport: roleOf(before) === "support" });
  }
  return change;
}

/** Whether any of a change's test files gains an assertion, or data that one may compare with. */
export async function addsAssertion(repo: Repo, base: string, commit: string, tests: string[]): Promise<boolean> {
  const [before, after] = await Promise.all([CommitFiles.of(repo, base), CommitFiles.of(repo, commit)]);
  const [was, is] = await Promise.all([before.contents(tests, HUGE_BYTES), after.contents(tests, HUGE_BYTES)]);
  return tests.some((path) => gainsAssertion(path, String(was.get(path) ?? ""), String(is.get(path) ?? "")));
}

/** Patterns are POSIX, for git. A doctest counts only where it changes, as many are never run. */
const INLINE_TESTS = [
  { files: /\.rs$/, line: "^[[:space:]]*#\\[(cfg\\((all\\(|any\\()?test[,)]|([a-z_]+::)?test[](])" },
  { files: /\.[cm]?[jt]sx?$/, line: "^[[:space:]]*if ?\\(import\\.meta\\.vitest" },
  {
    files: /\.py$/,
    line: "^(class [[:alnum:]_]+\\((unittest\\.)?TestCase\\)|def test_[[:alnum:]_]+\\(\\))",
    changedLine: "^[[:space:]]*>>> ",
  },
  { files: /\.rb$/, line: "^[[:space:]]*class [[:alnum:]_:]+ < (Minitest::Test|Test::Unit::TestCase)" },
];

/** Neither command reads its paths from stdin. */
const PATHS_AT_ONCE = 500;

/** Those of the files that hold tests, before or after the change. */
async function filesWithInlineTests(repo: Repo, base: string, commit: string, code: string[]): Promise<string[]> {
  const found: string[] = [];
  for (const { files, line, changedLine } of INLINE_TESTS) {
    const left = code.filter((path) => files.test(path));
    while (left.length) {
      const where = [base, commit, "--", ...left.splice(0, PATHS_AT_ONCE)];
      const hits = await gitOrNull(repo, ["grep", "-lzE", "--no-color", "--no-recurse-submodules", line, ...where]);
      found.push(...splitOutput(hits ?? "", "\0").map((hit) => hit.slice(hit.indexOf(":") + 1)));
      if (!changedLine) continue;
      const pickaxe = ["diff-tree", "-r", "-z", "--name-only", "--no-textconv", `-G${changedLine}`, ...where];
      found.push(...splitOutput(await git(repo, pickaxe), "\0"));
    }
  }
  return [...new Set(found)];
}
