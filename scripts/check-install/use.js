import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { stringify } from "yaml";
import { Failure } from "../checkout.js";

const TITLE = "Wave at the second visitor";
const APP = `const greeting = require("node:fs").existsSync("greeting.txt") ? "Hello" : "Closed";
require("node:http").createServer((_, response) => response.end(greeting)).listen(process.env.PORT);`;
const HANG_MS = 5 * 60 * 1000;

/**
 * A new user's first order, through the public CLI alone. Returns the version of the Node that ran it.
 * @param {string} dir
 * @param {import("./routes.js").Installed} installed
 */
export async function useChief(dir, { chief, path }) {
  const user = join(dir, "owner");
  const repo = join(user, "code", "shop");
  const config = join(user, ".chief", "config.yaml");
  for (const folder of [repo, join(user, ".chief")]) mkdirSync(folder, { recursive: true });
  const options = { cwd: user, env: { PATH: path, HOME: user }, extendEnv: false, timeout: HANG_MS };
  const run = async (/** @type {string} */ program, /** @type {string[]} */ ...args) =>
    (await execa(program, args, options)).stdout;

  const git = ["-C", repo, "-c", "user.name=Owner", "-c", "user.email=owner@example.com"];
  writeFileSync(join(repo, "README.md"), "# shop\n");
  writeFileSync(join(repo, "app.cjs"), APP);
  await run("git", ...git, "init", "--initial-branch=main");
  await run("git", ...git, "add", ".");
  await run("git", ...git, "commit", "--message=Start");

  const settings = {
    builder: "scripted",
    reviewer: "scripted",
    agents: { scripted: { type: "command", command: ["node", join(import.meta.dirname, "agent.js")], sandbox: false } },
    notify: { channels: [] },
    // It passes only where the config cannot be read, which is in the sandbox.
    projects: {
      shop: {
        path: repo,
        check: `grep -q hello greeting.txt && ! grep -q scripted '${config}'`,
        preview: { run: "node app.cjs" },
      },
    },
  };
  writeFileSync(config, stringify(settings));
  writeFileSync(
    join(user, "orders.md"),
    `## ORDER greet\nart: autonomous\n\nAdd greeting.txt.\n\n## ORDER wave\ntitle: ${TITLE}\n`,
  );
  await run(chief, "import", "orders.md", "--project", "shop");

  await run(chief, "approve", "shop/greet");
  await run(chief, "dispatch", "--drain");
  const order = JSON.parse(await run(chief, "show", "shop/greet", "--json"));
  assert.equal(order.state, "done", `The order did not land. ${order.next}\n${await run(chief, "needs")}`);
  assert.equal(await run("git", ...git, "show", "main:greeting.txt"), "hello");
  const pictured = order.evidence.stages.find((/** @type {{ stage: string }} */ { stage }) => stage === "preview");
  assert.match(pictured.summary, /looks different|No browser is installed/, pictured.output);
  console.log(pictured.summary);

  assert.ok((await loadQueue(chief, options)).includes(TITLE), "/queue does not show the imported order.");
  return run("node", "--print", "process.versions.node");
}

/**
 * @param {string} chief
 * @param {{ cwd: string, env: Record<string, string>, extendEnv: boolean, timeout: number }} options
 */
async function loadQueue(chief, options) {
  const server = execa(chief, ["start", "--port", "0", "--no-open"], { ...options, stderr: "inherit", reject: false });
  try {
    for await (const line of createInterface({ input: server.stdout })) {
      const [, url, token] = line.match(/(http:\/\/127\.0\.0\.1:\d+)\/\?token=(\S+)/) ?? [];
      if (!url) continue;
      const answer = await fetch(`${url}/queue`, { headers: { authorization: `Bearer ${token}` } });
      assert.equal(answer.status, 200, `/queue answered ${answer.status}.`);
      for (const file of ["/manifest.webmanifest", "/icon-512.png"])
        assert.equal((await fetch(url + file)).status, 200, `${file} is missing from the package.`);
      return await answer.text();
    }
    throw new Failure("chief start ended without printing a sign-in link.");
  } finally {
    server.kill();
    await server;
  }
}
