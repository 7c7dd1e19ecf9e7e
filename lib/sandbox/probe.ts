import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { type Env, openHome, removeTree } from "@/lib/home";
import { allowedEnv, localExecutor } from "@/lib/process";
import { MINUTE, tailOf } from "@/lib/text";
import { confinementFor } from "./confine";
import { foldersOf } from "./folders";
import { launchConfined } from "./launch";

/** What any check does first: it starts in its folder, and writes a file there and in `$TMPDIR`. */
const PROBE = `const fs = require("node:fs");
for (const folder of [process.cwd(), require("node:os").tmpdir()]) {
  fs.writeFileSync(folder + "/probe", "");
  fs.readFileSync(folder + "/probe");
}
let seen = true;
try { fs.readFileSync(process.argv[1]); } catch { seen = false; }
if (seen) throw new Error("It let a hidden file be read.");`;

/** Runs a program under a night's policy, since an installed sandbox may still be unable to start. Null if it works. */
export async function probeSandbox(env: Env): Promise<string | null> {
  const home = openHome(env);
  const id = `probe-${randomUUID().slice(0, 8)}`;
  const folder = join(home.scratch, id);
  const [worktree, hidden] = [join(folder, "work"), join(folder, "hidden")];
  try {
    mkdirSync(worktree, { recursive: true });
    writeFileSync(hidden, "text");
    const confinement = confinementFor({
      ...{ home, env, repo: folder, gitDir: join(folder, "git"), otherRepos: [], worktree, cache: worktree },
      ...{ writable: true, network: [], allowRead: [], allowWrite: [], gitConfig: "" },
    });
    const { ending, output } = await localExecutor.start({
      id,
      argv: [process.execPath, "-e", PROBE, hidden],
      cwd: worktree,
      env: allowedEnv(env),
      logFile: devNull,
      secrets: [],
      timeoutMs: MINUTE,
      launch: (job) => launchConfined(job, confinement),
    }).result;
    if (ending.kind === "exit" && ending.code === 0) return null;
    if (ending.kind === "not-started") return ending.message;
    return `The sandbox could not run a command (${ending.kind}). ${tailOf(output, 400)}`.trim();
  } finally {
    await Promise.all([folder, foldersOf(id).root].map(removeTree));
  }
}
