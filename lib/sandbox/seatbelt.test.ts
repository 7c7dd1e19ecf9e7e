import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { isWithin } from "@/lib/home/real-path";
import { allowedEnv } from "@/lib/process/env";
import { claudeModel, result, shell, steps } from "@/test/model/claude";
import { makeSite, scripted } from "@/test/model/site";
import { ROOT } from "@/test/scratch";
import { seatbelt } from "@/test/seatbelt/evaluate";
import { profileOf } from "@/test/seatbelt/generate";
import { accessesIn, STRACE } from "@/test/seatbelt/trace";
import { foldersOf } from "./folders";
import { portsInNetstat } from "./listeners";
import { sandboxPlan } from "./plan";
import { MKTEMP } from "./seatbelt";

/* Nothing here runs on a Mac. The profile is generated as it is there, and read rule by rule. */

const TESTS = `const fs = require("node:fs"), { join } = require("node:path"), { tmpdir, homedir } = require("node:os");
const folder = fs.mkdtempSync(join(tmpdir(), "t-"));
fs.writeFileSync(join(folder, "a"), require("helper"));
fs.renameSync(join(folder, "a"), join(folder, "b"));
fs.readFileSync(join(folder, "b"));
fs.mkdirSync(".vscode");
fs.writeFileSync(".vscode/out.json", "{}");
fs.rmSync(".vscode", { recursive: true });
fs.writeFileSync(join(homedir(), ".history"), "");
const server = require("node:net").createServer().listen(join(folder, "s"), () => server.close());
process.chdir(folder);
console.log("tested in", process.cwd(), "by", process.execPath);`;

/** A project whose tests run on the Node of the owner's nvm. */
function siteWithNvm() {
  const site = makeSite();
  const nvm = join(site.owner.user, ".nvm/versions/node/v20");
  mkdirSync(join(nvm, "bin"), { recursive: true });
  copyFileSync(process.execPath, join(nvm, "bin/node"));
  site.owner.write(nvm, { "lib/node/helper.js": "module.exports = 'text';" });
  site.owner.env.PATH = `${nvm}/bin:${site.owner.env.PATH}`;
  site.owner.commit(site.worktree, { "package.json": '{"scripts":{"test":"node t.js"}}', "t.js": TESTS });
  return { ...site, nvm };
}

async function macProfile(site, grants) {
  const job = { id: site.id, argv: ["sh"], cwd: site.worktree, env: allowedEnv(site.owner.env) };
  return seatbelt(await profileOf(site.id, sandboxPlan(job, site.confine(grants), "darwin")));
}

/** What the project's tests and git touch in a real run on Linux, in the owner's home and in the job's own folders. */
async function touchedBy(site, run) {
  const traces = join(site.cache, "traces");
  mkdirSync(traces);
  const command = `${STRACE.join(" ")} -o ${traces}/t sh -c 'npm test && git status && git log -p && mktemp'`;
  expect(await run(command)).toContain(`by ${site.nvm}/bin/node`);
  const all = readdirSync(traces).flatMap((name) =>
    accessesIn(readFileSync(join(traces, name), "utf8"), site.worktree),
  );
  const own = all.filter(({ path }) => [site.owner.dir, foldersOf(site.id).root].some((at) => isWithin(path, at)));
  for (const folder of [site.worktree, site.scratch, site.nvm, join(site.repo, ".git")])
    expect(own.filter(({ path }) => isWithin(path, folder)).length, folder).toBeGreaterThan(2);
  const typeOf = (path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isDirectory() ? "DIRECTORY" : stats?.isSymbolicLink() ? "SYMLINK" : "REGULAR-FILE";
  };
  return own.map((access) => ({ ...access, type: typeOf(access.path) }));
}

/** Where a profile goes wrong. `moved` gives a path's place in the layout that the profile was made for. */
function faultsOf(allows, touched, hidden, moved = (path) => path) {
  const refused = touched.filter(({ operation, path, type }) => !allows(operation, { path: moved(path), type }));
  const shown = hidden.flatMap((path) =>
    ["file-read-data", "file-write-data"]
      .filter((operation) => allows(operation, { path: moved(path) }))
      .map((operation) => `allows ${operation} ${moved(path)}`),
  );
  return [...new Set([...refused.map(({ operation, path }) => `denies ${operation} ${moved(path)}`), ...shown])];
}

const asCheck = (site) => async (command) => (await site.check(command)).output;
const asBuilder = (site) => async (command) => {
  const model = await scripted(claudeModel, steps(shell(command), result({ status: "done" })));
  await site.call(model.agent(site.owner.dir), "builder");
  return model.requests.at(-1).results[0].text;
};
const onLinux = test.runIf(process.platform === "linux");

onLinux.each([
  ["check", asCheck],
  ["builder", asBuilder],
])("the profile allows all that a real %s touched, and denies what is hidden", async (_, as) => {
  const site = siteWithNvm();
  const touched = await touchedBy(site, as(site));
  expect(faultsOf(await macProfile(site), touched, site.privateFiles)).toEqual([]);
});

onLinux("the profile of 0.1.0 fails that test, on both counts", async () => {
  const site = siteWithNvm();
  const { scratch, home } = foldersOf(site.id);
  const places = [
    [scratch, "/Users/owner/.chief/scratch/job"],
    [home, "/Users/owner/.chief/scratch/job"],
    [site.home.work, "/Users/owner/.chief/work"],
    [site.repo, "/Users/owner/code/shop"],
    [site.other, "/Users/owner/code/blog"],
    [site.owner.user, "/Users/owner"],
  ];
  const moved = (path) => places.reduce((at, [from, to]) => (isWithin(at, from) ? at.replace(from, to) : at), path);
  const old = seatbelt(readFileSync(join(ROOT, "test/fixtures/seatbelt-0.1.0.sb"), "utf8"));
  const faults = faultsOf(old, await touchedBy(site, asCheck(site)), site.privateFiles, moved);
  expect(faults).toContainEqual(expect.stringContaining("denies file-read-data /Users/owner/.chief/scratch/job/"));
  expect(faults).toContain("allows file-read-data /Users/owner/Documents/tax.txt");
  expect(faults.filter((fault) => fault.includes("/work/shop/order/t.js"))).toEqual([]);
});

test("the git folder and toolchains cannot be written, nor can anything by a reviewer but its own folders", async () => {
  const site = siteWithNvm();
  const writes = (allows, paths) => paths.filter((path) => allows("file-write-create", { path }));
  const inside = [join(site.worktree, "a"), join(site.cache, "a")];
  const never = [join(site.worktree, ".git"), join(site.repo, ".git/refs/heads/main"), join(site.nvm, "bin/a")];
  const paths = [...inside, ...never, join(site.owner.user, "a"), join(site.scratch, "a")];
  expect(writes(await macProfile(site), paths)).toEqual([...inside, join(site.scratch, "a")]);
  expect(writes(await macProfile(site, { writable: false }), paths)).toEqual([join(site.scratch, "a")]);
});

test("a login stays hidden inside a granted folder, and a worktree open inside a hidden one", async () => {
  const site = makeSite();
  const allows = await macProfile(site, {
    allowRead: [join(site.owner.user, ".config"), join(site.owner.user, "code")],
  });
  const reads = (path) => allows("file-read-data", { path: join(site.owner.user, path) });
  const paths = [
    ".config/tool/a",
    ".config/gh/hosts.yml",
    "code/notes",
    "code/shöp one/.env",
    "code/shöp one/.git/HEAD",
  ];
  expect(paths.map(reads)).toEqual([true, false, true, false, true]);
});

test("it has its own sockets and ports, and of the owner's only the granted ones", async () => {
  const site = makeSite();
  const ports = [];
  for (const server of [createServer(), createServer()]) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    ports.push(server.address().port);
  }
  const allows = await macProfile(site, { network: [`localhost:${ports[0]}`] });
  expect([...ports, 1].map((port) => allows("network-outbound", { port }))).toEqual([true, false, true]);
  const sockets = [
    join(site.scratch, "s"),
    join(site.owner.user, ".docker/run/docker.sock"),
    join(site.repo, ".git/s"),
  ];
  expect(sockets.map((path) => allows("network-outbound", { path }))).toEqual([true, false, false]);
});

test("it has the services that browsers, file watchers and package managers ask for", async () => {
  const allows = await macProfile(makeSite(), { network: ["proxy.example"] });
  const service = "org.chromium.Chromium.MachPortRendezvousServer.412";
  expect([allows("mach-register", { service }), allows("mach-register", { service: "com.other" })]).toEqual([
    true,
    false,
  ]);
  for (const name of [service, "com.apple.FSEvents", "com.apple.SystemConfiguration.configd", "com.apple.trustd.agent"])
    expect(allows("mach-lookup", { service: name }), name).toBe(true);
});

test("where Bun is installed, the folders above the worktree can be listed, and their files not read", async () => {
  const site = makeSite();
  const lists = async () => (await macProfile(site))("file-read-data", { path: site.owner.user, type: "DIRECTORY" });
  site.owner.env.PATH = site.pathWithout("bun");
  expect(await lists()).toBe(false);
  site.owner.write(site.worktree, { "node_modules/.bin/bun": "#!/bin/sh\n" });
  expect(await lists()).toBe(true);
  expect(faultsOf(await macProfile(site), [], site.privateFiles)).toEqual([]);
});

test.each([[[]], [["-d"]], [["-d", "-t", "name"]]])("mktemp %j keeps to the job's temp folder", (args) => {
  const site = makeSite();
  site.owner.write(site.owner.dir, { mktemp: MKTEMP });
  const made = execFileSync(join(site.owner.dir, "mktemp"), args, { env: { TMPDIR: `${site.scratch}/` } });
  const path = made.toString().trim();
  expect([isWithin(path, site.scratch), existsSync(path)]).toEqual([true, true]);
  expect(lstatSync(path).isDirectory()).toBe(args.includes("-d"));
});

test("the ports in use are read from netstat as a Mac prints it", () => {
  const lines = [
    "tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN",
    "tcp46      0      0  *.3000                 *.*                    LISTEN",
    "tcp6       0      0  ::1.6379               *.*                    LISTEN",
    "tcp4       0      0  192.168.1.5.52144      192.0.2.1.443          ESTABLISHED",
  ];
  expect(portsInNetstat(lines.join("\n"))).toEqual([5432, 3000, 6379]);
});
