import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { projectSchema } from "@/lib/config/schema";
import { makeScratch } from "@/test/scratch";
import { inspectProject } from "./inspect";

let scratch: ReturnType<typeof makeScratch>;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const inspect = (path, settings = {}, env = {}) =>
  inspectProject({ name: "shop", path, problem: null }, projectSchema.parse(settings), { ...scratch.env, ...env });

test("reads main, its upstream and the owner's changes, whatever is checked out", async () => {
  const origin = scratch.repo("origin", { a: "1", b: "1" }, "develop");
  const repo = join(scratch.user, "my shop");
  scratch.git(scratch.user, "clone", "-q", origin, repo);
  scratch.commit(origin, { c: "1" });
  scratch.commit(origin, { c: "2" });
  scratch.git(repo, "fetch", "-q");
  const head = scratch.commit(repo, { d: "1" }, "Café");
  scratch.git(repo, "checkout", "-qb", "main");
  scratch.commit(repo, { e: "1" });
  scratch.git(repo, "mv", "b", "# moved");
  scratch.write(repo, { a: "2", "new/x": "", "new/y\nz": "" });

  expect(await inspect(repo, {}, { GIT_DIR: join(origin, ".git"), EDITOR: "vi" })).toMatchObject({
    problem: null,
    branch: "develop",
    git: {
      head,
      subject: "Café",
      committedAt: Number(scratch.git(repo, "log", "-1", "--format=%ct", head)) * 1000,
      checkedOut: "main",
      changes: 5,
      upstream: { name: "origin/develop", ahead: 1, behind: 2 },
    },
  });
  expect((await inspect(repo, { branch: "main" })).branch).toBe("main");
});

test.each(["main", "master", "trunk"])("without an origin, %s is the main branch", async (branch) => {
  const repo = scratch.repo("shop", undefined, branch);
  scratch.git(repo, "branch", "feature");
  scratch.git(repo, "tag", branch);
  scratch.git(repo, "checkout", "-q", "--detach");
  expect(await inspect(repo)).toMatchObject({ branch, git: { checkedOut: null, changes: 0, upstream: null } });
});

test("a scan of an unchanged project starts git three times, whatever its main branch is called", async () => {
  const origin = scratch.repo("origin", { "STATUS.md": "Live" }, "develop");
  const path = join(scratch.user, "shop");
  scratch.git(scratch.user, "clone", "-q", origin, path);
  const log = join(scratch.dir, "trace");
  scratch.write(scratch.dir, { "traced.config": `[trace2]\nnormalTarget = ${log}\n` });
  const last = await inspect(path);
  const env = { ...scratch.env, GIT_CONFIG_GLOBAL: join(scratch.dir, "traced.config") };
  expect(await inspectProject({ name: "shop", path, problem: null }, projectSchema.parse({}), env, last)).toEqual(last);
  expect(readFileSync(log, "utf8").match(/ cmd_name /g)).toHaveLength(3);
});

test("a folder that git takes for a part of another is refused", async () => {
  const [outer, moved] = [scratch.repo("a:b"), scratch.repo("moved")];
  mkdirSync(join(outer, "inner/.git"), { recursive: true });
  scratch.git(moved, "config", "core.worktree", outer);
  for (const path of [join(outer, "inner"), moved]) expect((await inspect(path)).problem).toContain("for a part of");
});

test("changes no byte and no time in the repo, and runs none of its programs", async () => {
  const repo = scratch.repo("shop", { "STATUS.md": "Live", ".gitattributes": "*.bin filter=big", "a.bin": "1" });
  const marker = join(scratch.dir, "ran");
  const program = `#!/bin/sh\ntouch '${marker}'\ncat\n`;
  scratch.write(repo, { ".git/hooks/post-index-change": program, ".git/hooks/tool": program, untracked: "x" });
  scratch.git(repo, "config", "core.fsmonitor", ".git/hooks/tool </dev/null");
  scratch.git(repo, "config", "core.untrackedCache", "true");
  scratch.git(repo, "config", "filter.big.clean", ".git/hooks/tool");
  scratch.git(repo, "config", "filter.big.required", "true");
  for (const file of ["STATUS.md", "a.bin"]) utimesSync(join(repo, file), 1000, 1000);
  const snapshot = () =>
    ["", ...readdirSync(repo, { recursive: true }).sort()].map((name) => {
      const stat = lstatSync(join(repo, name), { bigint: true });
      return [name, stat.mtimeNs, stat.isFile() && readFileSync(join(repo, name), "hex")];
    });

  const before = snapshot();
  expect(await inspect(repo)).toMatchObject({ problem: null, git: { changes: 1 } });
  expect(snapshot()).toEqual(before);
  expect(existsSync(marker)).toBe(false);

  // A plain status does both, so this repo can show the fault.
  scratch.git(repo, "status");
  expect(snapshot()).not.toEqual(before);
  expect(existsSync(marker)).toBe(true);
});

describe("a repo that Chief cannot work in says why", () => {
  const expectProblem = async (scan, cause) =>
    expect(await scan).toMatchObject({ problem: expect.stringMatching(cause), branch: null, git: null });

  test("missing, a file, empty or bare", async () => {
    scratch.write(scratch.dir, { file: "x" });
    scratch.git(scratch.dir, "init", "-q", "empty");
    scratch.git(scratch.dir, "init", "-q", "--bare", "bare");
    await expectProblem(inspect(join(scratch.dir, "gone")), /does not exist.*projects.shop.path/);
    await expectProblem(inspect(join(scratch.dir, "file")), /not a folder/);
    await expectProblem(inspect(join(scratch.dir, "empty")), /no commits.*Make a first commit/);
    await expectProblem(inspect(join(scratch.dir, "bare")), /bare repo.*Clone it/);
  });

  test("a folder or a broken .git inside another repo is not that repo", async () => {
    const outer = scratch.repo("outer", { "plain/a": "1", "torn/.keep": "" });
    mkdirSync(join(outer, "torn/.git"));
    await expectProblem(inspect(join(outer, "plain")), /not a git repo/);
    await expectProblem(inspect(join(outer, "torn")), /Git cannot read.*repair/);
  });

  test("a corrupt index", async () => {
    const repo = scratch.repo("shop");
    scratch.write(repo, { ".git/index": "garbage" });
    await expectProblem(inspect(repo), /Git cannot read.*index/);
  });

  test("no main branch", async () => {
    const repo = scratch.repo("shop", undefined, "wip");
    await expectProblem(inspect(repo), /only wip. Set projects.shop.branch/);
    await expectProblem(inspect(repo, { branch: "live" }), /no branch "live"/);
  });

  test("no git, or one that fails without a word", async () => {
    const repo = scratch.repo("shop");
    await expectProblem(inspect(repo, {}, { PATH: scratch.dir }), /Git was not found/);
    scratch.write(scratch.dir, { git: "#!/bin/sh\nexit 3\n" });
    await expectProblem(inspect(repo, {}, { PATH: scratch.dir }), /git exited with 3/);
  });

  test("a problem from discovery is passed on", async () => {
    const found = { name: "typo", path: "", problem: "No such repo." };
    const scan = await inspectProject(found, projectSchema.parse({}), scratch.env);
    expect(scan).toMatchObject({ problem: "No such repo.", suggested: { setup: null, check: null } });
  });
});

describe("the status file", () => {
  test.each(["STATUS.md", "status.MD", "Docs/Status.md", ".claude/STATUS.md"])("is found as %s", async (file) => {
    const repo = scratch.repo("shop", { [file]: "Live" });
    utimesSync(join(repo, file), 1000, 1000);
    expect((await inspect(repo)).status).toMatchObject({ summary: "Live", file, changedAt: 1_000_000 });
  });

  test.each([
    "PROGRESS.md",
    "PLAN.md",
    ".planning/STATE.md",
    ".planning/ROADMAP.md",
    "memory-bank/activeContext.md",
    "memory-bank/progress.md",
  ])("may be %s", async (file) => {
    expect((await inspect(scratch.repo("shop", { [file]: "Live" }))).status).toMatchObject({ summary: "Live", file });
  });

  test("is as old as its last commit, and has the commits since then", async () => {
    const repo = scratch.repo("shop", { "STATUS.md": "Live" });
    scratch.commit(repo, { a: "1" }, "Add maps");
    const later = Date.now() / 1000 + 500;
    utimesSync(join(repo, "STATUS.md"), later, later);
    const { status, commits } = await inspect(repo);
    expect(status.changedAt).toBeLessThanOrEqual(Date.now());
    expect(commits).toMatchObject({ count: 1, latest: [{ subject: "Add maps" }] });
  });

  test("is read again only once it has changed", async () => {
    const repo = scratch.repo("shop", { "STATUS.md": "Live" });
    const last = await inspect(repo);
    last.status.summary = "As remembered";
    const again = () =>
      inspectProject({ name: "shop", path: repo, problem: null }, projectSchema.parse({}), scratch.env, last);
    expect((await again()).status.summary).toBe("As remembered");
    scratch.write(repo, { "STATUS.md": "Down now" });
    expect((await again()).status.summary).toBe("Down now");
  });

  test("gives way to commits and open work where there is none", async () => {
    const repo = scratch.repo("shop", { "TODO.md": "- [ ] Tax\n- [x] Logo" });
    scratch.commit(repo, { a: "1" }, "Add maps");
    const { commits, openWork } = await inspect(repo);
    expect(commits.latest[0].subject).toBe("Add maps");
    expect(openWork).toMatchObject([{ file: "TODO.md", count: 1, first: ["Tax"] }]);
  });

  test("may be configured, or absent", async () => {
    const repo = scratch.repo("shop", { "notes/now.txt": "Live" });
    expect((await inspect(repo)).status).toMatchObject({ summary: "", file: null });
    expect((await inspect(repo, { status: "notes/now.txt" })).status.summary).toBe("Live");
    expect((await inspect(repo, { status: "gone.md" })).status.summary).toContain("gone.md does not exist");
  });

  test.each([
    ["too large", "x".repeat(300_000)],
    ["UTF-8", Buffer.from("Café au lait", "latin1")],
  ])("that cannot be read says so (%s), and stops nothing", async (cause, content) => {
    const scan = await inspect(scratch.repo("shop", { "STATUS.md": content }));
    expect(scan).toMatchObject({ problem: null, status: { summary: expect.stringContaining(cause) } });
  });

  test("and the handoff are not followed out of the repo", async () => {
    const repo = scratch.repo("shop", { ".claude/x": "" });
    scratch.write(scratch.user, { "private/key.md": "hunter2" });
    symlinkSync(join(scratch.user, "private/key.md"), join(repo, "STATUS.md"));
    symlinkSync(join(scratch.user, "private"), join(repo, ".claude/handoffs"));
    const scan = await inspect(repo);
    expect(scan).toMatchObject({ problem: null, handoff: null });
    expect(scan.status.summary).toContain("leads out of the repo");
    expect(JSON.stringify(scan)).not.toContain("hunter2");
  });
});

test("gives the newest handoff", async () => {
  const repo = scratch.repo("shop", { ".claude/handoffs/a.md": "New", ".claude/handoffs/b.md": "Old" });
  utimesSync(join(repo, ".claude/handoffs/b.md"), 1000, 1000);
  expect((await inspect(repo)).handoff).toMatchObject({ file: ".claude/handoffs/a.md", text: "New" });
});

test.each([
  [{ "package.json": '{"scripts":{"test":"vitest"}}', "package-lock.json": "{}" }, "npm ci", "npm test"],
  [{ "package.json": '{"scripts":{"test":"echo no test specified","build":"tsc"}}' }, null, "npm run build"],
  [{ "package.json": '{"scripts":{"test":"x"}}', "bun.lock": "" }, "bun install --frozen-lockfile", "bun run test"],
  [{ "pyproject.toml": "[tool.pytest]", "uv.lock": "" }, "uv sync --frozen", "uv run pytest"],
  [{ "package.json": "{", "go.mod": "" }, "go mod download", "go test ./..."],
  [{ Makefile: "all:\ntest: all\n" }, null, "make test"],
  [{ "README.md": "" }, null, null],
])("suggests commands: %#", async (files, setup, check) => {
  expect((await inspect(scratch.repo("shop", files))).suggested).toEqual({ setup, check });
});

test.each([
  [
    { "package.json": '{ "devDependencies": { "@commitlint/cli": "20" } }', "commitlint.config.mjs": "" },
    "npx commitlint",
  ],
  [
    { "package.json": '{ "commitlint": {}, "devDependencies": { "@commitlint/cli": "20" } }', "yarn.lock": "" },
    "yarn commitlint",
  ],
  [{ "package.json": '{ "devDependencies": { "@commitlint/cli": "20" } }' }, undefined],
])("commitlint is suggested where a repo has its rules: %j", async (files, command) => {
  expect((await inspect(scratch.repo("shop", files))).suggested.commitCheck).toBe(command);
});
