import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { propose } from "@/lib/intake/mailbox";
import { world } from "../e2e/support/night";
import { packHome } from "./homes";

/** A built checkout of the release whose home is to be recorded. */
const RELEASED = process.env.CHIEF_RECORD_HOME;

test.runIf(RELEASED)("records a home with a run at each gate, open questions and deploys", () => {
  const w = world({ dispatch: { approvalDays: 36_500 } });
  const chief = (...args) =>
    execFileSync(process.execPath, [join(RELEASED, "bin/chief.js"), ...args], {
      env: w.env,
      cwd: w.dir,
      stdio: "pipe",
    });
  const add = (project, slug, fields = "art: autonomous") => {
    w.write(w.dir, { "orders.md": `## ORDER ${slug}\n${fields}\n\nDo ${slug}.\n` });
    chief("import", "orders.md", "--project", project);
    return `${project}/${slug}`;
  };
  const night = (...order) => [chief("approve", add(...order)), chief("dispatch", "--drain")];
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
  packHome(w, chief("--version").toString().trim());
  expect(w.calls("builder")).toHaveLength(6);
});
