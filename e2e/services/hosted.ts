import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { runSyncTasks } from "@/lib/dispatch/sync-tasks";
import { MINUTE } from "@/lib/text/duration";
import { clocked, world } from "../support/night";

export const logOf = (commit) => `https://host.example/builds/${commit}`;

export const PUSH_IS_DEPLOY = { push: true, acceptWithin: "0s", accept: [{ deployment: "Production" }] };

/** A world whose forge `open` gives, with Chief on a clock. `kind` is how its host reports. */
export async function hostedWorld(open, kind = "status") {
  const w = world({ dispatch: { window: "always" } });
  const forge = await open(w);
  const clock = clocked(w, Date.now());
  const { chief } = clock;
  /** For a fetch or a push. The world's own `git` would block this process, which has to answer it. */
  const git = async (cwd, ...args) => {
    const identity = ["-c", "user.name=Owner", "-c", "user.email=owner@example.com"];
    return (await promisify(execFile)("git", [...identity, ...args], { cwd, env: w.env })).stdout.trim();
  };

  /** A project with its origin on the forge. Type, address and repo are left for Chief to find. */
  async function project(name, settings, files = undefined) {
    const remote = await forge.createRepo(name);
    const path = w.project(name, { ...settings, forge: { ...forge.settings, ...settings.forge } }, files);
    w.git(path, "remote", "add", "origin", remote.origin);
    await git(path, "push", "-qu", "origin", "main");
    await remote.ready?.();
    const pushed = () => w.git(path, "rev-parse", "origin/main");
    const host = (state, commit = pushed(), as = "Production") => remote.report(kind, commit, as, state, logOf(commit));
    return { path, remote, pushed, host, first: pushed() };
  }

  return {
    ...clock,
    w,
    forge,
    git,
    project,
    /** The schedule's next cycle, or one that much later. */
    cycle: (after = 5 * MINUTE) => clock.tick(chief.now() + after),
    /** Returns the warnings. */
    async sync() {
      const warnings = [];
      await runSyncTasks(chief, (warning) => warnings.push(warning));
      return warnings;
    },
    /** The files of Chief's and of the agent's that hold this text. */
    filesWith: (text) =>
      [w.home, join(w.dir, "agent")]
        .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .filter((file) => readFileSync(file).includes(text)),
  };
}
