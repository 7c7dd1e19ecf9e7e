import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeSite, PRIVATE } from "@/test/model/site";

const tool = (body) => `#!/bin/sh\n${body}\n`;

/** An owner with these files in their home, and these folders of it first on their PATH. */
function owner(files, path = [], env = {}) {
  const site = makeSite();
  const { user } = site.owner;
  site.owner.write(user, files);
  const inHome = Object.entries(env).map(([name, folder]) => [name, join(user, folder)]);
  const PATH = [...path.map((folder) => join(user, folder)), site.owner.env.PATH].join(":");
  Object.assign(site.owner.env, Object.fromEntries(inHome), { PATH });
  return site;
}

test.each([
  [
    "nvm",
    ".nvm/versions/node/v22/bin",
    "$(dirname $0)/../lib/node_modules/a",
    ".nvm/versions/node/v22/lib/node_modules/a",
  ],
  ["pyenv", ".pyenv/shims", "~/.pyenv/versions/3.12/a", ".pyenv/versions/3.12/a"],
  ["cargo", ".cargo/bin", "~/.rustup/toolchains/stable/a", ".rustup/toolchains/stable/a"],
  ["mise", ".local/share/mise/shims", "~/.local/share/mise/installs/a", ".local/share/mise/installs/a"],
  ["Homebrew in the home", ".linuxbrew/bin", "$(dirname $0)/../Cellar/a", ".linuxbrew/Cellar/a"],
  ["Playwright's browsers", "bin", "~/.cache/ms-playwright/chromium-1/a", ".cache/ms-playwright/chromium-1/a"],
  ["an install of one's own", "opt/thing 2/bin", '"$(dirname "$0")/../lib/a"', "opt/thing 2/lib/a"],
])("%s runs with no setting", async (_name, bin, loads, file) => {
  const site = owner({ [`${bin}/tool`]: tool(`cat ${loads}`), [file]: "loaded" }, [bin]);
  expect(await site.check("tool")).toMatchObject({ output: "loaded\n", denials: [] });
});

test("a toolchain that a variable has moved is found, and stays read-only", async () => {
  const site = owner({ "rust/up/a": "loaded\n", "rust/cargo/registry/a": "crate\n" }, [], {
    RUSTUP_HOME: "rust/up",
    CARGO_HOME: "rust/cargo",
  });
  const { output } = await site.check("exec 2>&1; cat $RUSTUP_HOME/a $CARGO_HOME/registry/a; echo x > $RUSTUP_HOME/a");
  expect(output).toMatch(/^loaded\ncrate\n/);
  expect(readFileSync(join(site.owner.user, "rust/up/a"), "utf8")).toBe("loaded\n");
});

test("a program is found behind links, also ones that leave the home", async () => {
  const site = owner({ "apps/thing/libexec/a": "loaded\n" }, [".local/bin", "current/bin"]);
  const { user, dir, write } = site.owner;
  write(user, { "apps/thing/bin/linked": tool('cat "$(dirname "$(readlink -f "$0")")/../libexec/a"') });
  write(dir, { "disk/v1/bin/moved": tool("echo moved") });
  mkdirSync(join(user, ".local/bin"), { recursive: true });
  symlinkSync("../../apps/thing/bin/linked", join(user, ".local/bin/linked"));
  symlinkSync(join(dir, "disk/v1"), join(user, "current"));
  expect((await site.check("linked; moved")).output).toBe("loaded\nmoved\n");
});

test("neither the PATH nor a toolchain opens what lies around it", async () => {
  const beside = [".local/share/notes/a", "Downloads/tax.pdf", "work/notes.txt", "work/src/a.go", ".gem/credentials"];
  const secrets = [...beside, ".cargo/credentials.toml", "code/shöp one/bin/deploy"];
  const programs = { ".local/bin/a": tool(""), "Downloads/run": tool("echo ran"), "work/bin/a": tool("") };
  const site = owner(
    {
      ...programs,
      ...Object.fromEntries(secrets.map((name) => [name, PRIVATE])),
      ".cargo/config.toml": `token = "${PRIVATE}"`,
    },
    [".", ".local/bin", "Downloads", "work/bin", ".cargo/bin", "code/shöp one/bin"],
    { JAVA_HOME: ".", GOPATH: "work" },
  );
  const files = [...secrets, ".zshrc", ".cargo/config.toml"];
  const { output } = await site.check(
    `exec 2>&1; run; cat ${files.flatMap((name) => [`~/'${name}'`, `'${site.owner.user}/${name}'`]).join(" ")}`,
  );
  expect(output).toMatch(/^ran\n/);
  expect(output).not.toContain(PRIVATE);
});

test("a granted folder inside a toolchain can be written", async () => {
  const site = owner({ ".pyenv/shims/a": "" });
  await site.check("echo new > ~/.pyenv/shims/a", { allowWrite: [join(site.owner.user, ".pyenv/shims")] });
  expect(readFileSync(join(site.owner.user, ".pyenv/shims/a"), "utf8")).toBe("new\n");
});
