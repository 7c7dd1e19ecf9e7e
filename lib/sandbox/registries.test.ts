import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { allowedEnv } from "@/lib/process/env";
import { findProgram } from "@/lib/process/programs";
import { claudeModel, result, shell, steps } from "@/test/model/claude";
import { codexModel } from "@/test/model/codex";
import { makeSite, PRIVATE, scripted } from "@/test/model/site";
import { packageAccess } from "./registries";

const INSTALL = "npm install --no-audit --fetch-retries=0 --no-update-notifier tiny";
const access = ({ repo, owner, cache }) => packageAccess({ repo, env: owner.env, cache });

/** A project whose owner has set npm to a registry on loopback, which holds the package `tiny`. */
async function npmSite() {
  const site = makeSite();
  const manifest = { name: "tiny", version: "1.2.3" };
  site.owner.write(site.owner.dir, { "package/package.json": JSON.stringify(manifest) });
  const tarball = execFileSync("tar", ["-cz", "package"], { cwd: site.owner.dir });
  const server = createServer(({ url }, response) => {
    const versions = { "1.2.3": { ...manifest, dist: { tarball: `http://${host}/tiny.tgz` } } };
    response.end(
      url.endsWith(".tgz") ? tarball : JSON.stringify({ name: "tiny", "dist-tags": { latest: "1.2.3" }, versions }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  site.owner.write(site.owner.user, { ".npmrc": `registry=http://${host}/\n//${host}/:_authToken=${PRIVATE}\n` });
  for (const folder of [site.repo, site.worktree]) site.owner.write(folder, { "package.json": "{}" });
  return { ...site, host, installed: () => existsSync(join(site.worktree, "node_modules/tiny/package.json")) };
}

test("confined work installs from the registry that the owner's npm uses, without its token", async () => {
  const site = await npmSite();
  site.owner.write(site.worktree, { ".npmrc": "@acme:registry=http://127.0.0.1:1/\n" });
  const { hosts, env } = await access(site);
  expect(hosts).toEqual([site.host]);
  expect(site.owner.git(site.repo, "status", "--porcelain")).toBe("?? .env\n?? package.json");
  const command = `${INSTALL}; env | grep -i npm; cat $npm_config_userconfig`;
  const { output } = await site.check(command, { network: hosts }, { env: { ...allowedEnv(site.owner.env), ...env } });
  expect(site.installed(), output).toBe(true);
  expect(output).not.toContain(PRIVATE);
  expect(existsSync(join(site.cache, "npm/_cacache"))).toBe(true);
});

test.each([
  ["Claude Code", claudeModel],
  ["Codex", codexModel],
])("so does the real %s", async (_name, makeModel) => {
  const site = await npmSite();
  const { hosts, env } = await access(site);
  const model = await scripted(makeModel, steps(shell(INSTALL), result({ status: "done" })));
  const agent = model.agent(site.owner.dir);
  await site.call({ ...agent, env: { ...agent.env, ...env } }, "builder", {
    confinement: site.confine({ network: hosts }),
  });
  expect(site.installed(), model.requests.at(-1).results[0].text).toBe(true);
});

test("a scope's registry counts, and a link planted in the cache is not followed", async () => {
  const site = await npmSite();
  site.owner.write(site.repo, { ".npmrc": "@acme:registry=https://npm.acme.example/\n" });
  const { hosts, env } = await access(site);
  expect(hosts.sort()).toEqual([site.host, "npm.acme.example"]);
  rmSync(env.npm_config_userconfig);
  symlinkSync(site.home.config, env.npm_config_userconfig);
  await access(site);
  expect(readFileSync(env.npm_config_userconfig, "utf8")).toContain("@acme:registry=https://npm.acme.example/");
  expect(readFileSync(site.home.config, "utf8")).toBe(`${PRIVATE}\n`);
});

test.runIf(findProgram("pip3", process.env.PATH))("pip is asked for its index, less the login", async () => {
  const site = makeSite();
  site.owner.write(site.repo, { "requirements.txt": "" });
  const path = "a-long-name-that-pip-wraps.packages.acme.example/some-team/simple";
  site.owner.write(site.owner.user, {
    ".config/pip/pip.conf": `[global]\nindex-url = https://me:${PRIVATE}@${path}\n`,
  });
  const { hosts, env } = await access(site);
  expect(hosts).toContain(path.split("/")[0]);
  expect(env.PIP_INDEX_URL).toBe(`https://${path}`);
});

test("uv's lockfile names its hosts", async () => {
  const site = makeSite();
  const lock =
    'source = { registry = "https://index.example/simple" }\nsdist = { url = "https://files.example/a.tar.gz" }\n';
  site.owner.write(site.repo, { "uv.lock": lock });
  expect((await access(site)).hosts).toEqual(["index.example", "files.example"]);
});

test("a repo without a manifest gets no host, nor one whose tool is missing", async () => {
  const site = makeSite();
  expect(await access(site)).toEqual({ hosts: [], env: {} });
  site.owner.write(site.repo, { "go.mod": "module shop\n" });
  site.owner.env.PATH = site.pathWithout("go");
  expect((await access(site)).hosts).toEqual([]);
});
