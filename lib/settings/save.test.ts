import { expect, test } from "vitest";
import { clocked, world } from "@/e2e/support/night";
import { readConfigText } from "@/lib/config/edit";
import { parseConfig } from "@/lib/config/load";
import { listProjects } from "@/lib/projects/list";
import { addFolder } from "@/lib/setup/folders";
import { readSettings } from "@/lib/views/settings";
import { saveFields } from "./save";
import { fieldsOf } from "./values";

function home(config) {
  const w = world();
  w.repo("shop");
  w.write(w.home, { "config.yaml": config });
  const { chief } = clocked(w, Date.now());
  return { w, chief, text: () => readConfigText(chief.home).text };
}

test("the defaults that the form names are the real ones", async () => {
  const { chief, text } = home("");
  const edits = fieldsOf(undefined).flatMap(({ key, usual }) => (usual ? { key, was: "", value: usual } : []));
  await saveFields(chief, undefined, edits);
  expect(text()).toContain("perOrder: 10");
  expect(chief.config()).toEqual(parseConfig("", chief.home));
});

test("a save reads the repos that are new or whose settings it changed, and no other", async () => {
  const { w, chief } = home("roots: ~/code\n");
  const blog = w.repo("blog");
  const heads = () => Object.fromEntries(listProjects(chief).map(({ name, git }) => [name, git.head]));
  await saveFields(chief, undefined, [{ key: "dispatch.rounds", was: "", value: "2" }]);
  const first = heads();
  const head = w.commit(blog, { "post.md": "Hello" });
  w.repo("wiki");
  await saveFields(chief, "shop", [{ key: "check", was: "", value: "true" }]);
  expect(heads()).toEqual({ ...first, wiki: expect.any(String) });
  await saveFields(chief, "blog", [{ key: "check", was: "", value: "true" }]);
  expect(heads().blog).toBe(head);
});

test("fields read as they were written, and an emptied one leaves the file", async () => {
  const { chief, text } = home(
    "roots: ~/code\nprojects:\n  shop:\n    check: true\n    push: yes\n    copy: [.env] # tests\n",
  );
  expect(readSettings(chief).form.values.roots).toBe("~/code");
  expect(readSettings(chief, "shop").form.values).toMatchObject({
    check: "true",
    push: "true",
    copy: ".env",
    deploy: "",
  });
  await saveFields(chief, "shop", [
    { key: "push", was: "true", value: "" },
    { key: "copy", was: ".env", value: ".env\r\n\n .npmrc " },
  ]);
  expect(text()).toContain("copy: [.env, .npmrc] # tests");
  expect(text()).not.toContain("push");
});

test.each(["1,5", "$5", "1e3", "-1"])("%s is refused as a number, and nothing is saved", async (value) => {
  const { chief, text } = home("# mine\n");
  const edits = [
    { key: "dispatch.rounds", was: "", value: "2" },
    { key: "budget.perOrder", was: "", value },
  ];
  await expect(saveFields(chief, undefined, edits)).rejects.toThrow("Dollars per order");
  expect(text()).toBe("# mine\n");
});

test("a folder is added once, as it was typed, and only if it holds a repo", async () => {
  const { w, chief, text } = home("");
  w.write(w.user, { "empty/file": "" });
  expect(() => addFolder(chief, "code")).toThrow("whole path");
  expect(() => addFolder(chief, "~/empty")).toThrow("no git repo");
  await addFolder(chief, ' "~/code" ');
  await addFolder(chief, `${w.user}/code/`);
  expect(text()).toBe("roots:\n  - ~/code\n");
});

test("variables and services go from the form to the file and back, and a bad one is named", async () => {
  const { chief } = home("roots: ~/code\n");
  const save = (key, value) => saveFields(chief, "shop", [{ key, was: "", value }]);
  await expect(save("env", "A=1\nB")).rejects.toThrow("Variables: line 2 is not NAME=value");
  await expect(save("env", "PATH=/x")).rejects.toThrow("Variables, PATH: Chief sets this variable itself");
  await expect(save("env", "A-B=1")).rejects.toThrow("Variables, A-B: a variable's name has letters");
  await expect(save("services", '[{"run":"x"}]')).rejects.toThrow(
    "Service 1, port: expected the port that it listens on",
  );
  const twice = JSON.stringify(["a", "b"].map((run) => ({ run, port: 80 })));
  await expect(save("services", twice)).rejects.toThrow("Services: two services have the same port");

  await save("env", `# tests\nexport URL='x://a?b=c#d'\nLINES="a\\nb"\nZIP=007\nEMPTY=`);
  await save("services", '[{"run":"./db.sh","port":5433}]');
  expect(chief.config().projects.shop).toMatchObject({
    env: { URL: "x://a?b=c#d", LINES: "a\nb", ZIP: "007", EMPTY: "" },
    services: [{ run: "./db.sh", port: 5433 }],
  });
  expect(readSettings(chief, "shop").form.values.env).toBe('URL=x://a?b=c#d\nLINES="a\\nb"\nZIP=007\nEMPTY=');
});

test("a pasted .env loses its comments and quotes, and a value with a # in it comes back as it is", async () => {
  const { chief } = home("roots: ~/code\n");
  const value = `A=one # note\nB="two # words" # note\nC='x' # note\nD=#fff\nE= # none\nF="C:\\dir"`;
  const env = { A: "one", B: "two # words", C: "x", D: "#fff", E: "", F: "C:\\dir" };
  await saveFields(chief, "shop", [{ key: "env", was: "", value }]);
  expect(chief.config().projects.shop.env).toEqual(env);

  const was = readSettings(chief, "shop").form.values.env;
  await saveFields(chief, "shop", [{ key: "env", was, value: `${was}\nG=1` }]);
  expect(chief.config().projects.shop.env).toEqual({ ...env, G: "1" });
});

test("names may have commas between them, and a bad item is named in the form's words", async () => {
  const { chief } = home("projects: { shop: { preview: { run: x } } }\n");
  const save = (key, value, project) => saveFields(chief, project, [{ key, was: "", value }]);
  await expect(save("preview.paths", "/\ncart", "shop")).rejects.toThrow(/^Pages to take pictures of, item 2: /);
  await expect(save("docs", "a.org/b", "shop")).rejects.toThrow(/^Documentation that agents may read, item 1: /);
  await expect(save("services", '[{"run":"","port":1}]', "shop")).rejects.toThrow(/^Service 1, command: /);

  await save("preview.paths", "/, /cart?ids=1,2", "shop");
  await save("agents.claude.mcp", "linear, sentry,");
  expect(chief.config().projects.shop.preview.paths).toEqual(["/", "/cart?ids=1,2"]);
  expect(chief.config().agents.claude.mcp).toEqual(["linear", "sentry"]);
});
