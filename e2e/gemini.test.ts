import { expect, test } from "vitest";
import { localExecutor } from "@/lib/process/executor";
import { shell, stall, steps, tool } from "../test/model/gemini";
import { agent, building, builds, DONE, PASS } from "./support/agents";
import { tree } from "./support/check";
import { freePort } from "./support/free-port";
import { processWorld, world } from "./support/night";
import { until } from "./support/world";

test("the real Gemini CLI builds an order that lands, and reviews it without being able to write", async () => {
  const w = world({ builder: "gemini", reviewer: "gemini" });
  const write = (content) => tool("write_file", { file_path: "made.txt", content });
  const builder = steps(write("built\n"), DONE);
  const reviewer = steps(write("spoilt\n"), shell("{ echo spoilt > made.txt; cat made.txt; } 2>&1"), PASS);
  const model = await agent(w, "gemini", (request) => (builds(request) ? builder : reviewer)(request));
  const repo = w.project("shop", { sandbox: true, check: "grep -q built made.txt", briefing: "Prices are in cents." });
  await w.approved("shop", { a: {} });
  await w.drain();

  expect([await w.needs(), tree(w, repo), w.git(repo, "show", "main:made.txt")]).toEqual([
    [],
    ["README.md", "made.txt"],
    "built",
  ]);
  const { prompt, results } = model.requests.at(-1);
  expect(prompt).toMatch(/Prices are in cents[\s\S]*\+built/);
  expect(results[0]).toEqual({ isError: true, text: expect.stringContaining("canceled") });
  expect(results[1].text).toMatch(/(Read-only file system|Operation not permitted)\s+built/);
  expect((await w.json("log"))[0]).toMatchObject({ status: "done", costUsd: null, unknownCalls: 2 });
});

test("Gemini CLI reaches the project's service, and a kill of Chief while it builds loses nothing", async () => {
  const w = processWorld({ builder: "gemini" });
  const fetchStock = shell("curl -s $STOCK > stock.txt");
  const model = await agent(w, "gemini", steps(fetchStock, stall()));
  const port = freePort();
  const serve = `require("http").createServer((_, response) => response.end("12")).listen(${port})`;
  const services = [{ run: `node -e '${serve}'`, port }];
  const repo = w.project("shop", { sandbox: true, env: { STOCK: `localhost:${port}` }, services });
  await w.approved("shop", { a: {} });
  const running = w.start(["dispatch", "--drain"]);
  await until(() => model.requests.length === 2, "the builder has run its command");
  running.child.kill("SIGKILL");
  await running;

  model.script = building();
  await w.drain();
  const { state, evidence } = await w.show("shop/a");
  const alive = await Promise.all(evidence.jobs.map(({ id }) => localExecutor.inspect(id)));
  expect([state, w.git(repo, "show", "main:stock.txt"), alive.flat()]).toEqual(["done", "12", []]);
  expect(evidence.jobs.filter(({ what }) => what === "builder")).toMatchObject([
    { id: expect.any(String), costUsd: null },
    { ending: "result", costUsd: null },
  ]);
});
