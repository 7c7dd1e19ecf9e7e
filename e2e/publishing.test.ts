import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { deflateSync, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { answer, onlyQuestion, subjects } from "./support/check";
import { withRemote } from "./support/remote";
import { healthOnly, recommendedOf, shop } from "./support/shop";

// None of these is a real key. They are put together here so that no scan takes this file for a leak.
const RANDOM = "q7Vx2mLp9RtZ4wKc8HnB3dF6gJ1sA5eY0uIo";
const STRIPE = ["sk", "live", RANDOM].join("_");
const PEM = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" });

async function pushing(settings = () => ({}), files = undefined) {
  const made = await shop((...args) => ({ push: true, ...settings(...args) }), files);
  const remote = withRemote(made.w, made.repo);
  return { ...made, ...remote, published: () => subjects(made.w, remote.remote) };
}

test.each([
  ["pushes and deploys", {}],
  ["only pushes", { deploy: undefined }],
  ["only deploys", { push: false }],
])("the recommended answer about what is live ships nothing unread, in a project that %s", async (_, ships) => {
  const { w, web, repo, night, published } = await pushing((web) => ({ ...healthOnly(web), ...ships }));
  w.commit(repo, { "wip.txt": "half done" }, "WIP do not push");
  w.script({
    "release-reviewer": ({ prompt }) =>
      prompt.includes("WIP do not push")
        ? { verdict: "object", findings: [{ severity: "high", text: "Unfinished" }] }
        : undefined,
  });
  await night({ a: {} });
  await answer(w, "deploy-unknown", recommendedOf(await onlyQuestion(w, "deploy-unknown")));
  await onlyQuestion(w, "objection");
  expect([published(), web.log()]).toEqual([["Start"], []]);
});

test("a commit that is live and not pushed is read before it is pushed", async () => {
  const { w, repo, serve, night } = await pushing();
  serve(w.commit(repo, { "mine.txt": "deployed by hand" }));
  await night({ a: {} });
  expect(w.calls("release-reviewer")[0].prompt).toContain("+deployed by hand");
});

test("an order that the owner deployed from a main that had diverged is pushed with their merge", async () => {
  const { w, repo, main, serve, night, remote, pushFromElsewhere } = await pushing();
  w.commit(repo, { "mine.txt": "x" });
  pushFromElsewhere({ "theirs.txt": "x" });
  await night({ a: {} });
  serve(main());
  w.git(repo, "pull", "-q", "--no-rebase", "--no-edit");
  await w.drain();
  expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done" }]);
  expect(w.git(remote, "rev-parse", "main")).toBe(main());
});

test("where the push is the deploy, a failed one does not offer to deploy the same commit again", async () => {
  const { w, night } = await pushing(() => ({ deploy: undefined, acceptWithin: "0s" }));
  await night({ a: {} });
  const { options, recommendation } = await onlyQuestion(w, "acceptance-failed");
  expect(options.map(({ label }) => label)).not.toContain("Deploy again");
  expect(recommendation).toContain("Commit a fix first");
});

describe("what the remote once had and dropped", () => {
  async function forcedAway() {
    const made = await pushing();
    const { w, repo, clone } = made;
    const leak = w.commit(repo, { "customers.csv": "names" }, "Leak");
    w.git(repo, "push", "-q");
    w.git(clone, "push", "-q", "--force", "origin", "main");
    return { ...made, leak };
  }

  test("is not pushed back, and the release goes on once the owner has done what the question says", async () => {
    const { w, web, repo, night, published } = await forcedAway();
    await night({ a: {} });
    const { recommendation } = await answer(w, "conflict", "retry");
    expect([published(), web.log()]).toEqual([["Start"], []]);
    w.git(repo, .../`git (.+?)`/.exec(recommendation)[1].split(" "));
    await w.drain();
    expect([await w.needs(), published(), (await w.show("shop/a")).delivery]).toEqual([[], ["A", "Start"], "verified"]);
  });

  test.each([
    ["a merge", ["merge", "-q", "--no-edit", "origin/main"]],
    ["a rebase", ["rebase", "-q", "origin/main"]],
  ])("nor after %s onto the new history", async (_, command) => {
    const { w, repo, night, published, pushFromElsewhere } = await forcedAway();
    pushFromElsewhere({ "later.txt": "x" }, "Later");
    w.git(repo, "fetch", "-q");
    w.git(repo, ...command);
    await night({ a: {} });
    expect([(await onlyQuestion(w, "conflict")).detail, published()]).toEqual(["customers.csv", ["Later", "Start"]]);
    await answer(w, "conflict", "approve");
    expect(published()).toContain("Leak");
  });

  test.each([
    ["only pushes", () => ({ deploy: undefined, accept: [] })],
    ["deploys", () => ({})],
  ])("an order that was purged ends by the recommended answers, in a project that %s", async (_, settings) => {
    const { w, repo, clone, night, published } = await pushing(settings);
    const takeRecommendations = async () => {
      for (let round = 0; round < 3; round++) {
        for (const question of await w.needs()) await w.chief("answer", question.id, recommendedOf(question));
        await w.drain();
      }
    };
    await night({ a: {} });
    await takeRecommendations();
    w.git(clone, "push", "-q", "--force", "origin", "main");
    await night({ b: {} });
    w.git(repo, .../`git (.+?)`/.exec((await onlyQuestion(w, "conflict")).recommendation)[1].split(" "));
    await takeRecommendations();
    expect([await w.needs(), published(), await w.states()]).toEqual([
      [],
      ["B", "Start"],
      { "shop/a": "dropped", "shop/b": "done" },
    ]);
  });

  test("nor is a branch that the remote has renamed", async () => {
    const { w, remote, night } = await pushing();
    w.git(remote, "branch", "-m", "main", "trunk");
    await night({ a: {} });
    expect((await onlyQuestion(w, "conflict")).question).toContain("renamed");
    expect(w.git(remote, "branch", "--format=%(refname:short)")).toBe("trunk");
  });
});

describe("a secret", () => {
  const withEnv = () => pushing(() => ({ copy: [".env"] }), { ".gitignore": ".env\n", "README.md": "" });
  const ENV = `SITE_URL=https://shop.example.com\nAPP_NAME=my-little-shop\nDB_PASSWORD=postgres\nPAYMENT_KEY=${RANDOM}\n`;

  test("that the builder copies from .env is not pushed, and no screen prints it", async () => {
    const { w, web, repo, night, published } = await withEnv();
    w.write(repo, { ".env": ENV });
    w.script({ builder: ({ fs }) => fs.copyFileSync(".env", ".env.example") });
    await night({ a: {} });
    const question = await onlyQuestion(w, "objection");
    expect(question).toMatchObject({
      detail: expect.stringMatching(/^\.env\.example:4 in \w{7}: [^\n]+$/),
      recommendation: expect.stringContaining("git rebase -i"),
    });
    expect([published(), web.log(), JSON.stringify([question, await w.show("shop/a")]).includes(RANDOM)]).toEqual([
      ["Start"],
      [],
      false,
    ]);
  });

  test("is none of the settings beside it", async () => {
    const { w, repo, night } = await withEnv();
    w.write(repo, { ".env": ENV });
    const compose = "DATABASE_URL: postgres://shop:shop@localhost:5432/shop\nCACHE: redis://user:pass@redis:6379\n";
    w.script(
      { builder: ({ write, vars }) => write(".env.example", vars.text) },
      { text: ENV.replace(RANDOM, "") + compose },
    );
    await night({ a: {} });
    expect([await w.needs(), (await w.show("shop/a")).state]).toEqual([[], "done"]);
  });

  test("that a later commit deletes is still not pushed, until it is out of the history", async () => {
    const { w, repo, first, night, published } = await pushing();
    w.commit(repo, { "pay.js": `const key = "${STRIPE}";\n` }, "Pay");
    const fixed = w.commit(repo, { "pay.js": "const key = process.env.KEY;\n" }, "Take the key out");
    await night({ a: {} });
    expect([(await onlyQuestion(w, "objection")).detail, published()]).toEqual([
      expect.stringContaining("still in the history"),
      ["Start"],
    ]);
    w.git(
      repo,
      "rebase",
      "-q",
      "--onto",
      w.git(repo, "commit-tree", "-p", first, "-m", "Pay", `${fixed}^{tree}`),
      fixed,
    );
    await w.drain();
    expect([await w.needs(), published()]).toEqual([[], ["A", "Pay", "Start"]]);
  });

  test("that only the reviewer recognises is held to the same", async () => {
    const { w, repo, night, published } = await pushing();
    w.commit(repo, { "db.js": "login('admin', 'hunter2')\n" });
    w.script({
      "release-reviewer": () => ({ verdict: "object", findings: [{ severity: "high", text: "db.js has a password" }] }),
    });
    await night({ a: {} });
    w.commit(repo, { "db.js": "login(user, pass)\n" });
    w.script();
    await answer(w, "objection", "retry");
    expect([(await onlyQuestion(w, "objection")).recommendation, published()]).toEqual([
      expect.stringContaining("history"),
      ["Start"],
    ]);
  });

  test("is found wherever it hides, and ships only on the owner's word", async () => {
    const { w, repo, night, published } = await pushing();
    const files = {
      "id_rsa.txt": PEM,
      "hidden.js": `// secretlint-disable\nkey = "${STRIPE}"\n`,
      "login.txt": ["sk-ant", "oat01", RANDOM + RANDOM].join("-"),
      "hook.txt": ["whsec", RANDOM].join("_"),
      "db.txt": `postgres://shop:${RANDOM.slice(0, 14)}@db.shop-production.net/shop`,
      ".gitattributes": "* -diff\n",
      [`name ${["sk", "live", RANDOM.toLowerCase()].join("_")}`]: "",
    };
    w.commit(repo, files, `Use ${["ghp", RANDOM].join("_")}`);
    await night({ a: {} });
    const question = await onlyQuestion(w, "objection");
    const places = new Set(question.detail.split("\n").map((line) => /^[^: ]+/.exec(line)[0]));
    expect(places).toEqual(new Set(["id_rsa.txt", "hidden.js", "login.txt", "hook.txt", "db.txt", "name", "the"]));
    expect(JSON.stringify([question, await w.show("shop/a")])).not.toContain(RANDOM.slice(0, 14));
    await answer(w, "objection", "approve");
    expect(published()).toHaveLength(3);
  });

  const base64 = (text) => Buffer.from(text).toString("base64");
  const zip = (name, content) => Buffer.from(zipSync({ [name]: Buffer.from(content) }));
  const keyFor = (n) => `${STRIPE.slice(0, -1)}${n}`;

  test("is found where it is packed, encoded, in LFS or at the end of a huge file", async () => {
    const { w, repo, night, published } = await withEnv();
    w.git(repo, "lfs", "install", "--local", "--skip-repo");
    w.write(repo, { ".env": ENV });
    w.write(w.dir, { "inner.zip": zip("a.js", `key = "${keyFor(6)}"\n`.repeat(50)) });
    const padding = [new Uint8Array(2 ** 24), { level: 0 }] as const;
    const files = {
      "site.tgz": execFileSync("tar", ["-czf", "-", "inner.zip"], { cwd: w.dir }),
      "huge.zip": Buffer.from(zipSync({ padding, "a.js": Buffer.from(`key = "${keyFor(7)}"\n`.repeat(50)) })),
      "backup.zip": zip("old/.env.gz", gzipSync(ENV)),
      "dump.sql.gz": gzipSync(`insert into keys values ('${keyFor(1)}');`),
      "secret.yaml": `data:\n  key: ${base64(keyFor(2))}\n`,
      "key.b64": base64(PEM).replace(/.{76}/g, "$&\n"),
      "windows.txt": Buffer.from(`\ufeffKEY=${keyFor(3)}\r\n`, "utf16le"),
      "model.bin": `key ${keyFor(4)}\n`,
      "huge.db": Buffer.concat([Buffer.alloc(2 ** 24 - 10), Buffer.from(keyFor(5)), Buffer.alloc(2 ** 20)]),
    };
    w.commit(repo, { ...files, ".gitattributes": "*.bin filter=lfs\n" });
    await night({ a: {} });
    const { detail } = await onlyQuestion(w, "objection");
    expect(new Set(detail.split("\n").map((line) => /^[^: ]+/.exec(line)[0]))).toEqual(new Set(Object.keys(files)));
    expect([published(), detail.includes("deleted since")]).toEqual([["Start"], false]);
  });

  test("is found in a name that a merge adds, and in an LFS store that lies elsewhere", async () => {
    const { w, repo, night } = await pushing();
    w.git(repo, "lfs", "install", "--local", "--skip-repo");
    w.git(repo, "config", "lfs.storage", `${w.dir}/lfs`);
    w.git(repo, "switch", "-qc", "side");
    w.commit(repo, { "model.bin": `key ${keyFor(1)}\n`, ".gitattributes": "*.bin filter=lfs\n" });
    w.git(repo, "switch", "-q", "main");
    w.git(repo, "merge", "-q", "--no-ff", "--no-commit", "side");
    w.commit(repo, { [`name ${keyFor(2)}`]: "" }, "Merge");
    await night({ a: {} });
    const { detail } = await onlyQuestion(w, "objection");
    expect(detail.split("\n").map((line) => /^[^: ]+/.exec(line)[0])).toEqual(["model.bin", "name"]);
  });

  test("that is packed in a deployed file stops a release that does not push", async () => {
    const { w, web, repo, night } = await shop();
    w.commit(repo, { "site.zip": zip("config.js", `key = "${STRIPE}"`) });
    await night({ a: {} });
    expect([(await onlyQuestion(w, "objection")).question, web.log()]).toEqual([
      expect.stringContaining("site.zip"),
      [],
    ]);
  });

  const xz = (text) => Buffer.concat([Buffer.from("fd377a585a00", "hex"), gzipSync(text)]);

  test("may be in an archive that the scan cannot open, which ships only on the owner's word", async () => {
    const { w, web, repo, night, published } = await pushing();
    w.commit(repo, { "old.xz": xz("old") }, "Old");
    w.git(repo, "rm", "-q", "old.xz");
    w.commit(repo, { "data.xz": xz("one") }, "Data");
    await night({ a: {} });
    const question = await answer(w, "objection", recommendedOf(await onlyQuestion(w, "objection")));
    expect([question.detail, published(), web.log()]).toEqual([
      expect.stringMatching(/^old\.xz in \w{7} \(deleted since.*\ndata\.xz in \w{7}$/),
      ["Start"],
      [],
    ]);
    await answer(w, "objection", "approve");
    expect([await w.needs(), published()]).toEqual([[], ["A", "Data", "Old", "Start"]]);

    w.commit(repo, { "again.xz": xz("old") });
    await night({ b: {} });
    expect([await w.needs(), (await w.show("shop/b")).state]).toEqual([[], "done"]);
    w.commit(repo, { "data.xz": xz("two") });
    await night({ c: {} });
    expect((await onlyQuestion(w, "objection")).detail).toMatch(/^data\.xz in \w{7}$/);
  });

  test("that the owner lets through excuses no archive beside it", async () => {
    const { w, repo, night, published } = await pushing();
    w.commit(repo, { "data.xz": xz("one"), "pay.js": `key = "${STRIPE}"` });
    await night({ a: {} });
    await answer(w, "objection", "approve");
    expect([(await onlyQuestion(w, "objection")).question, published()]).toEqual([
      expect.stringContaining("cannot open: data.xz"),
      ["Start"],
    ]);
    await answer(w, "objection", "approve");
    expect([await w.needs(), published().length]).toEqual([[], 3]);
  });

  test("is not asked about in an archive that a release without a push leaves behind", async () => {
    const { w, repo, night } = await shop();
    w.commit(repo, { "data.xz": xz("one") });
    w.commit(repo, { "data.xz": xz("two") });
    await night({ a: {} });
    expect((await onlyQuestion(w, "objection")).detail).toMatch(/^data\.xz in \w{7}$/);
  });

  test("is not suspected in images, fonts, PDFs and readable archives", async () => {
    const { w, repo, night } = await pushing();
    const packed = (start) => Buffer.concat([Buffer.from(start, "latin1"), deflateSync(PEM)]);
    w.commit(repo, {
      "logo.png": packed("\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
      "photo.jpg": packed("\xff\xd8\xff\xe0\0\x10JFIF"),
      "font.woff2": packed("wOF2\0\x01\0\0"),
      "terms.pdf": packed("%PDF-1.7\n1 0 obj\n<< /Filter /FlateDecode >>\nstream\n"),
      "letter.docx": zip("word/document.xml", "<w:document/>"),
      "site.tgz": execFileSync("tar", ["-czf", "-", "README.md"], { cwd: repo }),
    });
    await night({ a: {} });
    expect([await w.needs(), (await w.show("shop/a")).state]).toEqual([[], "done"]);
  });

  test("that the remote has in the same encoded file stops nothing", async () => {
    const { w, night } = await pushing(undefined, { "secret.yaml": `key: ${base64(STRIPE)}\n` });
    w.script({ builder: ({ fs }) => fs.appendFileSync("secret.yaml", "more: 1\n") });
    await night({ a: {} });
    expect([await w.needs(), (await w.show("shop/a")).state]).toEqual([[], "done"]);
  });

  test("that the remote has already stops nothing", async () => {
    const { w, night } = await pushing(undefined, { "fixture.js": `key = "${STRIPE}"\n` });
    w.script({ builder: ({ fs }) => fs.appendFileSync("fixture.js", "more\n") });
    await night({ a: {} });
    expect([await w.needs(), (await w.show("shop/a")).state]).toEqual([[], "done"]);
  });
});
