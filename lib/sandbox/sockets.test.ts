import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { findProgram } from "@/lib/process/programs";
import { BROWSER_FLAGS, findBrowser } from "@/scripts/browser.js";
import { claudeModel } from "@/test/model/claude";
import { codexModel } from "@/test/model/codex";
import { opencodeModel } from "@/test/model/opencode";
import { result, shell, steps } from "@/test/model/server";
import { makeSite, PRIVATE, scripted } from "@/test/model/site";
import { ROOT } from "@/test/scratch";

async function listen(answer, ...where) {
  const server = createServer((client) => client.on("error", () => {}).end(answer));
  await once(server.listen(...where), "listening");
  onTestFinished(() => void server.close());
  return server.address();
}

/** Plain TCP or a socket, as a database driver speaks it: no proxy is asked. */
const ask = (to) =>
  `node -e 'net.connect(${JSON.stringify(to)}).on("error", (e) => console.log(e.errors?.[0].message ?? e.message)).pipe(process.stdout)'`;

const asBuilder = (makeModel) => async (site, commands, grants) => {
  const model = await scripted(makeModel, steps(...commands.map(shell), result({ status: "done" })));
  const { denials } = await site.call(model.agent(site.owner.dir), "builder", { confinement: site.confine(grants) });
  return {
    denials,
    output: model.requests
      .at(-1)
      .results.map(({ text }) => text)
      .join("\n"),
  };
};

describe.each([
  ["the check", (site, commands, grants) => site.check(commands.join("\n"), grants)],
  ["Claude Code", asBuilder(claudeModel)],
  ["Codex", asBuilder(codexModel)],
  ["OpenCode", asBuilder(opencodeModel)],
])("%s", (_name, run) => {
  test("is refused a database on this machine, which is named, and reaches it once that is granted", async () => {
    const site = makeSite();
    const { port } = await listen("rows", 0, "127.0.0.1");
    const refused = await run(site, [ask({ host: "localhost", port })]);
    expect(refused.output).not.toContain("rows");
    expect(refused.denials).toEqual([{ setting: "network", value: `localhost:${port}` }]);
    const granted = await run(site, [ask({ host: "localhost", port })], { network: [`localhost:${port}`] });
    expect(granted).toMatchObject({ output: expect.stringContaining("rows"), denials: [] });
  });

  test("has sockets of its own, which last from one command to the next, and none of the owner's", async () => {
    const site = makeSite();
    const visible = mkdtempSync(join(ROOT, "node_modules/.s"));
    onTestFinished(() => rmSync(visible, { recursive: true }));
    const owners = [site.owner.user, site.owner.dir, join(site.repo, ".git"), visible].map((at) => join(at, "s"));
    if (process.platform === "linux") owners.push(`\0${site.id}`);
    for (const path of owners) await listen(PRIVATE, path);
    const serve = `net.createServer((c) => c.end("own " + "socket")).listen(process.env.TMPDIR + "/own")`;
    const { output, denials } = await run(
      site,
      [
        `node -e '${serve}' >/dev/null 2>&1 & until [ -S $TMPDIR/own ]; do sleep 0.05; done`,
        [join(site.scratch, "own"), ...owners].map((path) => ask({ path })).join("; "),
      ],
      { allowRead: [join(ROOT, "node_modules")] },
    );
    expect(output).toContain("own socket");
    expect(output).not.toContain(PRIVATE);
    expect(denials).toContainEqual({ setting: "allowWrite", value: owners[0], socket: true });
    expect(denials.filter(({ socket, value }) => !socket || value.includes(site.scratch))).toEqual([]);
  });

  test("can write to /dev/stderr, and make a repo in its temp folder with the owner's name", async () => {
    const gitConfig = '[user]\nname = "Olive"\nemail = "o@example.com"\n';
    const commit = "cd $TMPDIR && git init -q r && cd r && git commit -q --allow-empty -m a && git log --format=by:%an";
    const { output } = await run(makeSite(), [`(${commit}) > /dev/stderr`], { gitConfig });
    expect(output).toContain("by:Olive");
  });
});

test("a socket of the owner's is reached where a grant names it", async () => {
  const site = makeSite();
  const path = await listen("rows", join(site.owner.dir, "db.sock"));
  expect((await site.check(ask({ path }), { allowWrite: [path] })).output).toBe("rows\n");
});

test("Chromium renders a page", async () => {
  const site = makeSite();
  const flags = [...BROWSER_FLAGS, "--headless", "--no-sandbox", "--dump-dom"].join(" ");
  const page = "data:text/html,<script>document.write(6*7)</script>";
  const { output } = await site.check(`'${findBrowser()}' ${flags} --user-data-dir=$TMPDIR/p '${page}' 2>/dev/null`);
  expect(output).toContain("<body>42");
});

describe.runIf(process.platform === "linux")("the sandbox starts", () => {
  /** A site whose sandbox runs `first` just before it starts this tool, once. */
  function siteWhere(tool, first) {
    const site = makeSite();
    const bin = join(site.owner.dir, "bin");
    const script = `#!/bin/sh\ncase "$*" in *--version*|*--help*) ;; *) mkdir ${bin}/once 2>/dev/null && ${first};; esac\nexec ${findProgram(tool, process.env.PATH)} "$@"\n`;
    mkdirSync(bin);
    writeFileSync(join(bin, tool), script, { mode: 0o755 });
    site.owner.env.PATH = `${bin}:${site.owner.env.PATH}`;
    return { site, hasRun: () => existsSync(join(bin, "once")) };
  }

  test("although a socket that it hides goes away at that moment", async () => {
    const visible = mkdtempSync(join(ROOT, "node_modules/.s"));
    onTestFinished(() => rmSync(visible, { recursive: true }));
    const path = await listen(PRIVATE, join(visible, "s"));
    const { site, hasRun } = siteWhere("bwrap", `rm ${path}`);
    const { output } = await site.check("echo started", { allowRead: [join(ROOT, "node_modules")] });
    expect([output.match(/started/g), hasRun()]).toEqual([["started"], true]);
  });

  test("although a busy machine is slow to start its proxy", async () => {
    const { site, hasRun } = siteWhere("socat", "sleep 2");
    expect([(await site.check("echo started")).output, hasRun()]).toEqual([expect.stringContaining("started"), true]);
  });
});
