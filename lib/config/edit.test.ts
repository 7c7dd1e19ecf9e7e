import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { type Home, openHome } from "@/lib/home/paths";
import { makeScratch } from "@/test/scratch";
import { editConfig, readConfigText, saveConfigText } from "./edit";
import { loadConfig } from "./load";

let scratch: ReturnType<typeof makeScratch>;
let home: Home;
beforeEach(() => {
  scratch = makeScratch();
  home = openHome(scratch.env);
});
afterEach(() => scratch.remove());

const onDisk = () => readFileSync(home.config, "utf8");
const CHECK = ["projects", "shop", "check"];

test("makes the file, for the owner's eyes only", () => {
  const config = editConfig(home, [{ path: CHECK, value: "! grep x" }]);
  expect(config.projects.shop.check).toBe("! grep x");
  expect(loadConfig(home)).toEqual(config);
  expect(statSync(home.config).mode & 0o777).toBe(0o600);
});

test.each([
  [
    "a value",
    "# Mine\nport: 1 # low\n\nroots: [a] # all\n",
    ["port"],
    2,
    "# Mine\nport: 2 # low\n\nroots: [a] # all\n",
  ],
  ["a list", "roots:\n  - a # work\n  - b\n", ["roots"], ["a", "c"], "roots:\n  - a # work\n  - c\n"],
  ["a list of one", "roots: a\n", ["roots", 1], "b", "roots:\n  - a\n  - b\n"],
  ["an empty key", "projects:\n  shop: # main\n", CHECK, "x", "projects:\n  shop: # main\n    check: x\n"],
  ["only comments", "# Mine\n", ["port"], 2, "# Mine\n\nport: 2\n"],
  ["CRLF", "# Mine\r\nport: 1\r\n", ["port"], 2, "# Mine\r\nport: 2\r\n"],
  ["a removal", "# Mine\nport: 1\nroots: a\n", ["port"], undefined, "# Mine\nroots: a\n"],
  ["a removal of nothing", "projects:\n", CHECK, undefined, "projects:\n"],
])("keeps the rest as written: %s", (_, before, path, value, after) => {
  writeFileSync(home.config, before);
  editConfig(home, [{ path, value }]);
  expect(onDisk()).toBe(after);
});

test("does not respell text that looks like a number", () => {
  writeFileSync(
    home.config,
    "agents:\n  a: { type: command, command: [x, 010, 1e3], env: { ID: 12345678901234567890 } }\n",
  );
  const { agents } = loadConfig(home);
  expect(editConfig(home, [{ path: ["port"], value: 2 }]).agents).toEqual(agents);
});

test("changes one project, not the one whose settings it shares", () => {
  writeFileSync(home.config, "projects:\n  blog: &same { check: a, setup: s }\n  shop: *same\n");
  const { projects } = editConfig(home, [{ path: CHECK, value: "b" }]);
  expect(projects).toMatchObject({ blog: { check: "a" }, shop: { check: "b", setup: "s" } });
});

test("changes one project, not those that share its settings", () => {
  writeFileSync(home.config, "projects:\n  shop: &same { check: a, setup: s }\n  blog: *same\n");
  const { projects } = editConfig(home, [{ path: CHECK, value: "b" }]);
  expect(projects).toMatchObject({ blog: { check: "a", setup: "s" }, shop: { check: "b" } });
});

test("finds a project whose name is written with decomposed accents", () => {
  writeFileSync(home.config, "projects:\n  cafe\u0301:\n    setup: s\n");
  const { projects } = editConfig(home, [{ path: ["projects", "café", "check"], value: "b" }]);
  expect(projects.café).toMatchObject({ setup: "s", check: "b" });
});

test("saves nothing if any change is invalid", () => {
  writeFileSync(home.config, "port: 1\n");
  const changes = [
    { path: ["port"], value: 2 },
    { path: ["builder"], value: "nobody" },
  ];
  expect(() => editConfig(home, changes)).toThrow("no agent named");
  expect(() => editConfig(home, [{ path: ["port", "x"], value: 2 }])).toThrow("holds no settings");
  expect(() => saveConfigText(home, "prot: 2", readConfigText(home).hash)).toThrow('Did you mean "port"?');
  expect(onDisk()).toBe("port: 1\n");
  expect(readdirSync(home.root).sort()).toEqual(["config.yaml", "state"]);
});

test("a linked config stays a link", () => {
  const target = join(scratch.user, "chief.yaml");
  writeFileSync(target, "port: 1\n");
  symlinkSync(target, home.config);
  editConfig(home, [{ path: ["port"], value: 2 }]);
  expect(lstatSync(home.config).isSymbolicLink()).toBe(true);
  expect(readFileSync(target, "utf8")).toBe("port: 2\n");
});

test("text can repair a broken file, but not overwrite a newer one", () => {
  writeFileSync(home.config, "port: [");
  const { text, hash } = readConfigText(home);
  expect(text).toBe("port: [");
  expect(saveConfigText(home, "port: 2", hash).port).toBe(2);
  expect(() => saveConfigText(home, "port: 3", hash)).toThrow(expect.objectContaining({ code: "stale" }));
  expect(onDisk()).toBe("port: 2");
});
