import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { onlyQuestion, subjects } from "./support/check";
import { site, world } from "./support/night";

/** Gives the world a webhook channel that may send at any hour, and returns the messages that arrive. */
async function phone(w) {
  const messages = [];
  const server = createServer(async (request, response) => response.end(String(messages.push(await json(request)))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}/hook`;
  w.configure({ notify: { quiet: "never", gap: "0s", channels: [{ type: "webhook", url }] } });
  return messages;
}

test("1. the big night: 66 successes do not bury the 28 orders that need an answer", { timeout: 600_000 }, async () => {
  const w = world();
  const web = await site(w);
  const messages = await phone(w);
  const share = (total, index) => Math.floor(total / 16) + Number(index < total % 16);
  const numbered = (prefix, n, fields) =>
    Object.fromEntries(Array.from({ length: n }, (_, i) => [`${prefix}${i}`, fields]));
  const work = [];
  const repos = {};
  for (let index = 0; index < 16; index++) {
    const name = `p${index}`;
    repos[name] = web.project(name);
    const ids = await w.orders(name, {
      ...numbered("work", share(66, index), {}),
      ...numbered("choice", share(28, index), { art: "decision" }),
    });
    work.push(...ids.filter((id) => id.includes("/work")));
  }
  await w.chief("approve", ...work);
  await w.drain();

  const done = (await w.json("list", "--all")).filter((order) => order.state === "done");
  expect(done.filter((order) => order.delivery === "verified")).toHaveLength(66);
  for (const id of work) expect(await web.served(`${id}.txt`)).toBe(`${id} 1`);
  for (const [name, repo] of Object.entries(repos))
    expect(await web.served(`${name}/version`)).toBe(w.git(repo, "rev-parse", "main"));
  expect((await w.needs()).map((question) => question.kind)).toEqual(Array(28).fill("decision"));
  expect(messages).toMatchObject([{ kind: "decision", more: 27, recommendation: expect.any(String) }]);
});

test("2. an order that ships nothing is not asked for a deploy, and rings no phone", async () => {
  const w = world();
  const web = await site(w);
  const messages = await phone(w);
  web.project("shop", { accept: [{ url: `${web.url}/down` }] });
  w.project("notes", { accept: [{ url: `${web.url}/down` }] });
  await w.approved("shop", { docs: { deploy: "no" } });
  await w.approved("notes", { tidy: {} });
  for (let cycle = 0; cycle < 5; cycle++) await w.chief("dispatch");
  expect(Object.values(await w.states())).toEqual(["done", "done"]);
  expect([web.log(), await w.needs(), messages]).toEqual([[], [], []]);
});

test("3. a `!` or an early reader in a pipeline does not turn a passing check into a failure", async () => {
  const w = world();
  const web = await site(w);
  web.project("shop", { check: "! cat README.md | grep -q FIXME && yes | grep -q y" });
  w.script({
    builder: ({ write }) => write("page.html", `${"x".repeat(200_000)} ! a | b; $(exit 1) ${"y".repeat(200_000)}`),
  });
  await w.approved("shop", { a: { "expect-url": `${web.url}/shop/page.html`, "expect-text": "! a | b; $(exit 1)" } });
  await w.drain();
  expect([await w.states(), await w.needs()]).toEqual([{ "shop/a": "done" }, []]);
});

test("4. a crashed review is not a no, and leaves no order marked done that never reached production", async () => {
  const w = world();
  const web = await site(w);
  const repo = web.project("shop");
  w.commit(repo, { "mine.txt": "x" });
  w.script({ "release-reviewer": () => process.exit(1) });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  const question = await onlyQuestion(w, "crash");
  expect([Object.values(await w.states()), web.log()]).toEqual([["needs-you", "needs-you"], []]);

  w.script();
  await w.chief("answer", question.id, "retry");
  await w.drain();
  expect([Object.values(await w.states()), await web.served("shop/b.txt")]).toEqual([["done", "done"], "shop/b 1"]);
});

test("5. a waiting order at the top of a project does not freeze those behind it", async () => {
  const w = world({ dispatch: { perCycle: 1 } });
  const repo = w.project("shop");
  w.write(repo, { "blocked.txt": "the owner's" });
  w.script({ "builder asks": () => ({ status: "question", question: "Which one?" }) });
  const top = { prio: "high" };
  await w.orders("shop", { talk: { ...top, art: "dialog" } });
  await w.approved("shop", { needs: { ...top, after: "talk" }, asks: top, blocked: top, behind: { prio: "low" } });
  await w.drain();
  expect(await w.states()).toEqual({
    "shop/talk": "open",
    "shop/needs": "approved",
    "shop/asks": "needs-you",
    "shop/blocked": "waiting",
    "shop/behind": "done",
  });
  expect(subjects(w, repo)).toEqual(["Behind", "Start"]);
});
