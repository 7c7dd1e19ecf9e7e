import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startChief } from "./chief";
import { makeForge } from "./forge";
import { movesOf } from "./moves";
import { makeOracle } from "./oracle";
import { makeProduction } from "./production";
import { makeRepos, SECRETS } from "./repos";

function probesOf(kind, url) {
  const health = { url: `${url}/health` };
  const builds = [{ url: `${url}/builds/{commit}.txt` }, health];
  const named = (source) => [{ ...source, contains: "{commit}" }, health];
  const version = named({ url: `${url}/version` });
  return { version, command: named({ command: "run-what-is-live" }), builds, spa: builds, health: [health], none: [] }[
    kind
  ];
}

/** One project with its repos, its production, an owner, Chief and the oracle. */
export async function makeWorld({ ships, probe, rollback, mergesBy, atOnce = 1 }) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "chief-simulation-")));
  const env = {
    PATH: process.env.PATH,
    HOME: join(dir, "owner"),
    CHIEF_HOME: join(dir, "owner/chief"),
    GIT_CONFIG_NOSYSTEM: "1",
  };
  mkdirSync(env.CHIEF_HOME, { recursive: true });
  let time = Date.UTC(2030, 0, 7, 23);
  const now = () => time;
  const repos = makeRepos(dir, env, now);
  let [main, remoteMain] = [repos.first, repos.first];
  const branches = new Map();

  /** Whatever has moved since the last call was moved by Chief, or by the owner. Without a deploy command, a push deploys. */
  const notePushes = (byChief = true) => {
    const [mainBefore, remoteBefore] = [main, remoteMain];
    [main, remoteMain] = [repos.main(), repos.remoteMain()];
    if (main !== mainBefore) world.oracle.mainMoved(mainBefore, main, byChief);
    for (const name of mergesBy ? repos.remoteBranches() : []) {
      const [before, tip] = [branches.get(name), repos.remoteTip(name)];
      if (tip !== before) world.oracle.branchPushed(name, before, tip, byChief);
      branches.set(name, tip);
    }
    if (remoteMain === remoteBefore) return;
    world.oracle.pushed(remoteBefore, remoteMain, byChief);
    if (world.settings.deploy) return;
    if (byChief) production.deploy(remoteMain);
    else production.serve(remoteMain);
  };
  const production = await makeProduction(repos.first, notePushes);

  const world = {
    env,
    now,
    repos,
    production,
    notePushes,
    secrets: SECRETS,
    /** The flaky tests that have failed their one time. */
    flaked: new Set(),
    settings: {
      ...{ setup: "run-setup", check: "sh .check.sh run-check", copy: [".env"], sandbox: false, acceptWithin: "0s" },
      ...{ push: ships !== "deploy", deploy: ships === "push" ? undefined : "run-deploy" },
    },
    pass(ms) {
      time += ms;
    },
    configure({ change, probe: kind }) {
      const { settings } = world;
      if (change === "rollback") settings.rollback = settings.rollback ? undefined : "run-rollback";
      if (change === "check") settings.check += " --more";
      if (change === "push" && settings.deploy) settings.push = !settings.push;
      if (change === "probe") {
        settings.accept = probesOf(kind, production.url);
        production.answersEveryPath = kind === "spa";
        world.probe = kind;
        world.couldEverTell ||= ["version", "command", "builds"].includes(kind);
      }
      const config = {
        // Only with one thing at a time does a seed play the same way again.
        dispatch: { settle: "0s", concurrency: atOnce, perProject: atOnce, rounds: 1 },
        ...{ roots: ["~/code"], builder: "scripted", reviewer: "scripted", notify: { channels: [] } },
        agents: { scripted: { type: "command", command: ["/bin/sh"], sandbox: false } },
        projects: { shop: settings },
      };
      writeFileSync(join(env.CHIEF_HOME, "config.yaml"), JSON.stringify(config));
    },
    async play(move) {
      notePushes();
      time += 1000;
      const result = await moves[move.do](move);
      notePushes(false);
      return result;
    },
    remove() {
      production.close();
      world.forge?.close();
      world.chief.close();
      rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  if (mergesBy) {
    world.forge = await makeForge(world, mergesBy);
    Object.assign(world.settings, { land: "pr", forge: { type: "gitea", url: world.forge.url, repo: "owner/shop" } });
  }
  world.configure({ change: "probe", probe });
  if (rollback) world.configure({ change: "rollback" });
  world.oracle = makeOracle(world);
  world.chief = await startChief(world);
  const moves = movesOf(world);
  return world;
}
