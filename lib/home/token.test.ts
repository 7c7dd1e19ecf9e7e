import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { execa } from "execa";
import { afterEach, beforeEach, expect, test } from "vitest";
import { makeScratch, ROOT } from "@/test/scratch";
import { openHome } from "./paths";
import { readToken } from "./token";

let scratch: ReturnType<typeof makeScratch>;
let home: ReturnType<typeof openHome>;
beforeEach(() => {
  scratch = makeScratch();
  home = openHome(scratch.env);
});
afterEach(() => scratch.remove());

test("processes that ask at the same moment get one token, which only the owner can read", async () => {
  const script = join(scratch.dir, "read.cjs");
  const contents = `import { readToken } from "./lib/home/token";
    process.once("message", (home) => { console.log(readToken(home)); process.disconnect(); });
    process.send("ready");`;
  buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, platform: "node", outfile: script });
  const racers = Array.from({ length: 6 }, () => execa(process.execPath, [script], { ipc: true }));
  await Promise.all(racers.map((racer) => racer.getOneMessage()));
  await Promise.all(racers.map((racer) => racer.sendMessage(home)));

  const tokens = (await Promise.all(racers)).map((result) => result.stdout);
  expect(new Set(tokens)).toEqual(new Set([readToken(home)]));
  expect(tokens[0]).toMatch(/^[0-9a-f]{64}$/);
  expect(statSync(home.token).mode & 0o777).toBe(0o600);
  expect(readdirSync(home.state)).toEqual(["token", "token.private"]);
});

test("a token saved by an editor reads clean, and an empty one lets no one in", () => {
  writeFileSync(home.token, "\uFEFFmy-own-long-secret\r\n");
  expect(readToken(home)).toBe("my-own-long-secret");
  writeFileSync(home.token, "\n");
  expect(() => readToken(home)).toThrow(/Delete the file/);
});
