import { mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isWithin, realPath, removeTree, tryLstat } from "@/lib/home";
import { type Confinement, makeFolders } from "@/lib/sandbox";
import { withProgram } from "../program";
import type { AgentCall } from "../types";
import type { AcpCli } from "./cli";

/** Where a program of this name usually keeps its state, unless the owner has granted their own folder there. */
function usualFolders(program: string, { user, read, links }: Confinement): string[] {
  const name = basename(program);
  const granted = [...read, ...Object.keys(links)];
  return [`.${name}`, `.local/share/${name}`, `.local/state/${name}`].filter(
    (folder) => !granted.some((path) => isWithin(join(user, folder), path)),
  );
}

/** A folder of the run's that outlasts the call, linked into the job's home. */
async function keepFolder(folder: string, home: string, sessionDir: string): Promise<string> {
  const kept = join(realPath(sessionDir), `kept${folder.replaceAll("/", "-")}`);
  // An earlier call may have put a link in its place, and would be granted what that leads to.
  if (!tryLstat(kept)?.isDirectory()) await rm(kept, { force: true });
  await mkdir(kept, { recursive: true, mode: 0o700 });
  await mkdir(dirname(join(home, folder)), { recursive: true });
  await symlink(kept, join(home, folder));
  return kept;
}

/**
 * Fills the home of a confined call, which is thrown away with it: a copy of the login, Chief's settings, and links to
 * the run's folders for conversations. Returns the variables and the policy that go with it.
 */
export async function prepareHome(call: AgentCall, given: Confinement, cli: AcpCli | null, argv: string[]) {
  const [program = ""] = argv;
  const { home } = makeFolders(call.id);
  // A start that could not resume has had it, and Chief must not write through a link left there.
  await removeTree(home);
  await mkdir(home, { mode: 0o700 });

  const [login, settings] = [cli?.login(call.env), cli?.settings(call)];
  for (const [name, text] of Object.entries({ ...login?.files, ...settings?.files })) {
    await mkdir(dirname(join(home, name)), { recursive: true });
    await writeFile(join(home, name), text, { mode: 0o600 });
  }
  const own = withProgram(given, call.agent, [...argv, ...(cli?.install?.(program) ?? [])]);
  const folders = cli?.conversations ?? usualFolders(program, own);
  const kept = await Promise.all(folders.map((folder) => keepFolder(folder, home, call.sessionDir)));
  return {
    env: { ...login?.env, ...settings?.env, ...cli?.homeEnv(home) },
    confinement: { ...own, write: [...own.write, ...kept], network: [...own.network, ...(login?.hosts ?? [])] },
  };
}
