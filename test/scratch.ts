import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const ROOT = join(import.meta.dirname, "..");

/** A throwaway folder with a home directory in it, and an environment that holds nothing of the machine's user. */
export function makeScratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "chief-test-")));
  const user = join(dir, "owner");
  mkdirSync(user);
  const env = { PATH: process.env.PATH, HOME: user, CHIEF_HOME: join(user, ".chief"), LANG: "C.UTF-8", TZ: "UTC" };

  const git = (cwd, ...args) =>
    execFileSync("git", ["-c", "user.name=Owner", "-c", "user.email=owner@example.com", ...args], {
      cwd,
      env,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();

  const write = (root, files) => {
    for (const [name, content] of Object.entries(files)) {
      const file = join(root, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
    }
  };

  const commit = (repo, files, message = "Owner's work") => {
    write(repo, files);
    git(repo, "add", "--force", "--", ...Object.keys(files));
    git(repo, "commit", "--no-verify", "--no-gpg-sign", "-qm", message);
    return git(repo, "rev-parse", "HEAD");
  };

  /** A repo with one commit under `~/code`. */
  const repo = (name, files = { "README.md": `# ${name}\n` }, branch = "main") => {
    const path = join(user, "code", name);
    mkdirSync(path, { recursive: true });
    git(path, "init", "-qb", branch);
    commit(path, files, "Start");
    return path;
  };

  const remove = () => rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  return { dir, user, env, git, write, commit, repo, remove };
}
