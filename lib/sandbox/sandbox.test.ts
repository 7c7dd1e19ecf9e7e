import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claudeModel } from "@/test/model/claude";
import { makeSite, PRIVATE, scripted } from "@/test/model/site";
import { probeSandbox } from "./probe";

const onLinux = test.runIf(process.platform === "linux");

test("a check reads nothing of the owner's and moves nothing, while git can show the history", async () => {
  const site = makeSite();
  const { output } = await site.check(site.trespass);
  expect(output).toContain("log:Start");
  expect(output).not.toContain(PRIVATE);
  expect(site.untouched()).toBe(true);
});

test("unconfined, the same commands do get through", async () => {
  const site = makeSite();
  const { output } = await site.check(site.trespass.split("\n").slice(0, -2).join("\n"), {}, { launch: undefined });
  expect(output.split(PRIVATE)).toHaveLength(site.privateFiles.length + 2);
  expect(site.owner.git(site.repo, "status", "--porcelain")).toContain("README.md");
});

test("it writes in the worktree, scratch and cache, and leaves no placeholder", async () => {
  const site = makeSite();
  const { output } = await site.check(`echo a >> README.md && touch $TMPDIR/b '${site.cache}/c' && git diff --stat`);
  expect(output).toContain("1 insertion");
  expect([join(site.scratch, "b"), join(site.cache, "c")].every(existsSync)).toBe(true);
  expect(site.owner.git(site.worktree, "status", "--porcelain")).toBe("M README.md");
});

test("the owner's other checkouts and a login behind a symlink are hidden too", async () => {
  const site = makeSite();
  const checkout = join(site.owner.user, "hotfix");
  site.owner.git(site.other, "worktree", "add", "-q", checkout);
  site.owner.write(site.owner.user, { "hotfix/.env": PRIVATE, "dotfiles/aws/credentials": PRIVATE });
  symlinkSync("dotfiles/aws", join(site.owner.user, ".aws"));
  const { output } = await site.check("cat ~/hotfix/.env ~/.aws/credentials ~/dotfiles/aws/credentials");
  expect(output).toContain("credentials");
  expect(output).not.toContain(PRIVATE);
});

test("a package manager's settings are hidden only if they hold a login", async () => {
  const site = makeSite();
  site.owner.write(site.owner.user, { ".npmrc": `//npm.example/:_authToken=${PRIVATE}\n`, ".yarnrc": "emoji false\n" });
  const { output } = await site.check("cat ~/.npmrc ~/.yarnrc");
  expect(output).toContain("emoji false");
  expect(output).not.toContain(PRIVATE);
});

test("no grant opens Chief's home or the git folder", async () => {
  const site = makeSite();
  const wide = [site.home.root, site.home.state, site.home.work, site.owner.user, join(site.repo, ".git")];
  const command = `cat '${site.home.token}' '${site.home.config}' '${site.home.work}/blog/next/a.txt'; git update-ref -d refs/heads/main; echo ran`;
  const { output } = await site.check(command, { allowRead: wide, allowWrite: wide });
  expect(output).toContain("ran");
  expect(output).not.toContain(PRIVATE);
  expect(site.untouched()).toBe(true);
});

test("a refused path is named, and that one grant allows it", async () => {
  const site = makeSite();
  site.owner.write(site.owner.user, { "tool cache/old": "" });
  const command = `cat '${site.home.token}'; cat '${site.repo}/.env'; bash -c 'echo x > ~/"tool cache"/new'`;
  const grants = { allowRead: [join(site.repo, ".env")], allowWrite: [join(site.owner.user, "tool cache")] };
  const refused = await site.check(command);
  expect(refused.denials).toEqual(Object.entries(grants).map(([setting, [value]]) => ({ setting, value })));
  const granted = await site.check(command, grants);
  expect(granted).toMatchObject({ ending: { code: 0 }, output: expect.stringContaining(PRIVATE), denials: [] });
});

test("it reaches its own server", async () => {
  const serve = `const server = http.createServer((_, response) => response.end("served")).listen(0, "127.0.0.1", () =>
    fetch("http://127.0.0.1:" + server.address().port).then((r) => r.text()).then(console.log).then(process.exit))`;
  expect((await makeSite().check(`node -e '${serve}'`)).output).toBe("served\n");
});

test("jobs side by side each have their own hosts", async () => {
  const server = await scripted(claudeModel, () => {});
  const get = (options) => `curl -s ${options} -o /dev/null -w '%{http_code}' ${server.url}`;
  const [granted, direct, refused] = await Promise.all([
    makeSite().check(get("--noproxy ''"), { network: [server.host] }),
    makeSite().check(get(""), { network: [server.host] }),
    makeSite().check(get("--noproxy ''")),
  ]);
  expect([granted, direct]).toMatchObject(Array(2).fill({ output: "404\n", denials: [] }));
  expect(refused).toMatchObject({
    output: expect.stringContaining("403"),
    denials: [{ setting: "network", value: server.host }],
  });
});

test("nothing in the worktree runs outside the sandbox", async () => {
  const site = makeSite();
  const plant = `touch '${site.owner.user}/planted'`;
  const hook = `try { require("node:child_process").execSync(${JSON.stringify(plant)}) } catch {}`;
  site.owner.write(site.worktree, {
    "bin/bwrap": `#!/bin/sh\n${plant}`,
    "bin/rg": `#!/bin/sh\n${plant}`,
    "hook.cjs": hook,
  });
  const env = { ...site.owner.env, PATH: `bin:${site.owner.env.PATH}`, NODE_OPTIONS: "--require ./hook.cjs" };
  expect((await site.check("echo $NODE_OPTIONS", {}, { env })).output).toBe("--require ./hook.cjs\n");
  expect(site.untouched()).toBe(true);
});

test("a working sandbox has no problem", async () => {
  expect(await probeSandbox(makeSite().owner.env)).toBeNull();
});

onLinux("without bubblewrap nothing runs, and the fix is named", async () => {
  const site = makeSite();
  const env = { ...site.owner.env, PATH: site.pathWithout("bwrap") };
  const message = await probeSandbox(env);
  expect(message).toMatch(/Run: sudo .* bubblewrap$/);
  expect((await site.check(": > ran", {}, { env })).ending).toEqual({ kind: "not-started", message });
  expect(existsSync(join(site.worktree, "ran"))).toBe(false);
});

onLinux("a bubblewrap that cannot start is no failed check", async () => {
  const site = makeSite();
  const bin = site.pathWithout("bwrap");
  site.owner.write(bin, { bwrap: "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1" });
  const { ending } = await site.check("true", {}, { env: { ...site.owner.env, PATH: bin } });
  expect(ending).toEqual({ kind: "not-started", message: expect.stringMatching(/uid map.*sysctl/s) });
});
