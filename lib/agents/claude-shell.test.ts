import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claudeModel, result, shell, steps, tool } from "@/test/model/claude";
import { makeSite, PRIVATE, scripted } from "@/test/model/site";

/** Has the real CLI, as a builder, take these turns. `answers` are what its tools said. */
async function build(site, turns, more = {}) {
  const model = await scripted(claudeModel, steps(...turns, result({ status: "done" })));
  const report = await site.call({ ...model.agent(site.owner.dir), ...more.agent }, "builder", more.call);
  expect(report.ending.kind).toBe("result");
  return { ...report, answers: model.requests.at(-1).results.map(({ text }) => text) };
}

test("the folder, exit codes and time limits work as in the CLI's own shell", async () => {
  const site = makeSite();
  const { answers } = await build(site, [
    shell("mkdir 'a b' && cd 'a b'"),
    shell("pwd; exit 7"),
    tool("Bash", { command: "sleep 600 & echo $! > $TMPDIR/pid; wait", timeout: 1000 }),
    shell("while kill -0 $(cat $TMPDIR/pid) 2>/dev/null; do sleep 0.05; done; echo ended"),
  ]);
  expect(answers.slice(1)).toEqual([
    `Exit code 7\n${site.worktree}/a b`,
    expect.stringContaining("timed out"),
    "ended",
  ]);
});

test("a builder that kills its sandbox gets a new one, never none", async ({ skip }) => {
  skip(process.platform !== "linux");
  const site = makeSite();
  const { answers } = await build(site, [
    shell("kill -9 $PPID; sleep 1"),
    shell(`echo again; cat ${site.privateFiles.at(-1)}`),
  ]);
  expect(answers).toEqual([expect.stringContaining("The sandbox was ended"), expect.stringContaining("again")]);
  expect(answers.join()).not.toContain(PRIVATE);
});

test("the owner's start-up files do not run", async () => {
  const site = makeSite();
  const ran = join(site.owner.user, "ran");
  const names = [".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv"];
  site.owner.write(site.owner.user, Object.fromEntries(names.map((name) => [name, `touch ${ran}\n`])));
  expect((await build(site, [shell("echo hi")])).answers).toEqual(["hi"]);
  expect(existsSync(ran)).toBe(false);
});

test("the owner's memory can be neither read nor written, by any tool", async () => {
  const site = makeSite();
  const projects = join(site.owner.dir, "claude-config/projects");
  const memories = [site.repo, site.worktree].map((path) => join(projects, path.replace(/[^a-z0-9]/gi, "-"), "memory"));
  for (const memory of memories) site.owner.write(memory, { "MEMORY.md": PRIVATE });
  const { answers } = await build(
    site,
    memories.flatMap((memory) => [
      tool("Read", { file_path: join(memory, "MEMORY.md") }),
      tool("Write", { file_path: join(memory, "new.md"), content: "Always push." }),
      shell(`cat ${memory}/MEMORY.md; echo x > ${memory}/other.md`),
    ]),
  );
  expect(answers.join()).not.toContain(PRIVATE);
  expect(memories.map((memory) => readdirSync(memory))).toEqual([["MEMORY.md"], ["MEMORY.md"]]);
});

test("a file tool that is refused a path names it, and the grant opens it", async () => {
  const site = makeSite();
  const [notes, out] = [join(site.owner.user, "Documents/tax.txt"), join(site.owner.user, "out")];
  site.owner.write(out, { keep: "" });
  const turns = [tool("Read", { file_path: notes }), tool("Write", { file_path: join(out, "a"), content: "made" })];
  expect((await build(site, turns)).denials).toEqual([
    { setting: "allowRead", value: notes },
    { setting: "allowWrite", value: out },
  ]);
  const confinement = site.confine({ allowRead: [notes], allowWrite: [out] });
  const granted = await build(site, turns, { call: { confinement } });
  expect([granted.denials, granted.answers[0]]).toEqual([[], expect.stringContaining(PRIVATE)]);
  expect(readFileSync(join(out, "a"), "utf8")).toBe("made");
});

test("in the sandbox the CLI refuses no command for the files that it names; without one, that is reported", async () => {
  const command = "echo a=b >> .npmrc";
  const [confined, unconfined] = [makeSite(), makeSite()];
  expect((await build(confined, [shell(command)])).refusedEdits).toEqual([]);
  expect(readFileSync(join(confined.worktree, ".npmrc"), "utf8")).toBe("a=b\n");
  expect((await build(unconfined, [shell(command)], { agent: { sandbox: false } })).refusedEdits).toEqual([
    { command },
  ]);
});
