import { cpSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "@/lib/git/run";
import type { Env } from "@/lib/home/paths";
import { applyEdit } from "./edit";
import { repoOf, siteOf } from "./place";
import type { DemoProject } from "./types";

const ALL_TESTS = `import { readdirSync } from "node:fs";

const files = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".test.js"));
await Promise.all(files.map((name) => import("./" + name)));
`;

const deployScript = (site: string) => `set -e
site='${site.replaceAll("'", "'\\''")}'
rm -rf "$site/src"
cp -R src "$site/src"
echo "$CHIEF_COMMIT" > "$site/version"
echo "Published $CHIEF_PROJECT at $CHIEF_COMMIT"
`;

/** Makes a project's repo as it was at the time `at`, puts it live if it deploys, and returns its commit. */
export async function makeRepo(folder: string, env: Env, project: DemoProject, at: number): Promise<string> {
  const { name, briefing, probe } = project;
  const date = new Date(at);
  const dir = repoOf(folder, name);
  const site = siteOf(folder, name);
  const files = {
    "AGENTS.md": `# ${name}\n\n${briefing}\n`,
    "package.json": `${JSON.stringify({ name, private: true, type: "module" }, null, 2)}\n`,
    "test/all.js": ALL_TESTS,
    ...(probe && { "deploy.sh": deployScript(site) }),
    ...project.files,
  };
  for (const [file, text] of Object.entries(files)) {
    applyEdit(dir, [file, text]);
    utimesSync(join(dir, file), date, date);
  }
  const repo = { dir, env: { ...env, GIT_AUTHOR_DATE: date.toISOString(), GIT_COMMITTER_DATE: date.toISOString() } };
  await git(repo, ["init", "--template=", `--initial-branch=${project.branch ?? "main"}`]);
  await git(repo, ["add", "."]);
  await git(repo, ["commit", "--message", `Start ${name}`]);
  const commit = await git(repo, ["rev-parse", "HEAD"]);
  if (probe) {
    cpSync(join(dir, "src"), join(site, "src"), { recursive: true });
    writeFileSync(join(site, "version"), `${commit}\n`);
  }
  return commit;
}
