import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { propose } from "@/lib/intake/mailbox";
import { world } from "../e2e/support/night";
import { pauseAt } from "../e2e/support/pause";
import { isAlive, until } from "../e2e/support/world";
import { packHome } from "./homes";

/** A built checkout of the release whose home is to be recorded. */
const RELEASED = process.env.CHIEF_RECORD_HOME;

/** A world whose commands the released Chief runs. */
function releasedWorld(dispatch = {}) {
  const w = world({ dispatch: { approvalDays: 36_500, ...dispatch } });
  const program = join(RELEASED, "bin/chief.js");
  const chief = (...args) =>
    execFileSync(process.execPath, [program, ...args], { env: w.env, cwd: w.dir, stdio: "pipe" }).toString();
  const add = (project, slug, fields = "art: autonomous") => {
    w.write(w.dir, { "orders.md": `## ORDER ${slug}\n${fields}\n\nDo ${slug}.\n` });
    chief("import", "orders.md", "--project", project);
    return `${project}/${slug}`;
  };
  const night = (...order) => [chief("approve", add(...order)), chief("dispatch", "--drain")];
  return { w, program, chief, add, night };
}

test.runIf(RELEASED)("records a home with a run at each gate, open questions and deploys", () => {
  const { w, chief, add, night } = releasedWorld();
  const shipping = (name) => {
    const live = join(w.dir, `${name}.live`);
    const deploy = `test ! -e '${w.dir}/${name}.down' && echo $CHIEF_COMMIT | tee '${live}' >> '${w.dir}/deploys'`;
    const repo = w.project(name, { deploy, acceptWithin: "1s", accept: [{ file: live, contains: "{commit}" }] });
    w.write("/", { [live]: w.git(repo, "rev-parse", "HEAD") });
  };
  w.write(w.user, { ".gitconfig": "[user]\nname = Owner\nemail = owner@example.com\n" });
  w.script({
    "builder asks": ({ prompt, write }) =>
      prompt.includes("Answer:")
        ? write("asks.txt", "blue")
        : { status: "question", question: "Which colour?", options: ["Blue"] },
  });

  shipping("shop");
  night("shop", "rides-along", "art: autonomous\ndeploy: no");
  night("shop", "shipped");
  chief("run", add("shop", "at-gate-two", "art: dialog"));
  chief("run", add("shop", "at-gate-one", "art: dialog"), "--plan");

  shipping("blog");
  w.write(w.dir, { "blog.down": "" });
  night("blog", "deploy-failed");

  const notes = w.project("notes");
  night("notes", "reworded");
  w.git(notes, "commit", "--amend", "-qm", "In my own words");
  night("notes", "asks");
  chief("hold", add("notes", "held"));
  add("notes", "decide", "art: decision\noptions: Yes | No\nrecommend: Yes");
  chief("approve", add("notes", "approved"));
  propose({ mailbox: join(w.home, "mailbox") }, { project: "notes", title: "From the mailbox", origin: "a script" });

  rmSync(join(w.dir, "orders.md"));
  packHome(w, chief("--version").trim());
  expect(w.calls("builder")).toHaveLength(6);
});

test.runIf(RELEASED)("records a home that was killed with a release in flight in each project", async () => {
  const { w, program, chief, add, night } = releasedWorld({ concurrency: 4, perCycle: 4 });
  const shipping = (name, commands) => {
    const live = join(w.dir, `${name}.live`);
    const [note, publish] = [`echo ${name} >> '${w.dir}/deploys'`, `echo $CHIEF_COMMIT > '${live}'`];
    const settings = {
      deploy: `${note} && ${publish}`,
      acceptWithin: "1s",
      accept: [{ file: live, contains: "{commit}" }],
    };
    const repo = w.project(name, { ...settings, ...commands?.({ note, publish, pause: pauseAt(w, name) }) });
    w.write("/", { [live]: w.git(repo, "rev-parse", "HEAD") });
    return repo;
  };
  shipping("deferred", ({ note }) => ({ deploy: `${note} && exit 1` }));
  night("deferred", "a");
  chief("answer", "1", "defer");
  shipping("unprobed", () => ({ accept: [] }));
  night("unprobed", "a");
  w.commit(shipping("objected"), { "mine.txt": "x" });
  w.script({ "release-reviewer": () => ({ verdict: "object", findings: [{ severity: "high", text: "Unfinished" }] }) });
  night("objected", "a");

  shipping("published", ({ note, publish, pause }) => ({ deploy: `${note} && ${publish} && ${pause}` }));
  shipping("unpublished", ({ note, publish, pause }) => ({ deploy: `${note} && ${pause} && ${publish}` }));
  shipping("probing", ({ note }) => ({ deploy: note, acceptWithin: "10m" }));
  shipping("rolling", ({ note, pause }) => ({
    deploy: `${note} && exit 1`,
    rollback: `echo rollback >> '${w.dir}/deploys' && ${pause}`,
  }));
  chief("approve", ...["published", "unpublished", "probing", "rolling"].map((name) => add(name, "a")));
  const dispatcher = spawn(process.execPath, [program, "dispatch"], { env: w.env, stdio: "ignore" });
  const paused = await Promise.all(["published", "unpublished", "rolling"].map(w.reached));
  await until(() => chief("show", "probing/a").includes("Running: accept"));
  dispatcher.kill("SIGKILL");
  await once(dispatcher, "exit");
  for (const pid of paused) process.kill(-Number(execFileSync("ps", ["-o", "pgid=", "-p", String(pid)])), "SIGKILL");
  await until(() => !paused.some(isAlive));

  rmSync(join(w.dir, "orders.md"));
  packHome(w, `in-flight/${chief("--version").trim()}`);
  expect(w.calls("builder")).toHaveLength(7);
});
