import { randomInt } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { stringify } from "yaml";
import { type Env, workerEntry } from "@/lib/home";
import { withoutNpm } from "@/lib/launch";
import { pickEnv } from "@/lib/process";
import { hostPorts, quoteWord } from "@/lib/sandbox";
import { applyDemoEdit } from "./edit";
import { CHECK, PROJECTS } from "./projects/index";
import type { DemoProject } from "./types";

export const demoRepoPath = (folder: string, project: string) => join(folder, "code", project);
export const demoOriginPath = (folder: string, project: string) => join(folder, "remotes", `${project}.git`);
export const demoSitePath = (folder: string, project: string) => join(folder, "www", project);

/** The demo's folder stands in for the user's home, so that none of their settings or logins is found. */
export function demoEnv(folder: string, env: Env): Env {
  return {
    ...pickEnv(env, ["TZ", "LANG", "LC_ALL", "TMPDIR"]),
    // A version manager's stand-in for node would look for its versions in the home.
    PATH: [dirname(process.execPath), withoutNpm(env).PATH].filter(Boolean).join(delimiter),
    HOME: folder,
    CHIEF_HOME: join(folder, "chief"),
    GIT_CONFIG_NOSYSTEM: "1",
  };
}

/** What the demo's owner has told their own agent by day. */
const OWNER_SETUP = {
  "CLAUDE.md": "Keep changes small, and say what you did not test.\n\n@style.md\n",
  "style.md": "Name things in plain words.\n",
  "rules/tests.md": "---\npaths: [test/**]\n---\nOne behaviour to a test.\n",
  "skills/migrations/SKILL.md":
    "---\ndescription: Changes a table without downtime\n---\nAdd, fill, switch, then drop.\n",
  "skills/announce/SKILL.md":
    "---\ndescription: Mails the customers\ndisable-model-invocation: true\n---\nDraft it first.\n",
  "agents/proofreader.md":
    "---\ndescription: Reads what customers will read\nmemory: user\n---\nCut every needless word.\n",
  "settings.json": JSON.stringify({ permissions: { deny: ["Read(./.env)", "Bash(git push:*)"] } }),
};

/** The script starts neither. */
const MCP_SERVERS = { "style-guide": { command: "style-guide-mcp" }, mail: { command: "mail-mcp" } };

export function writeSettings(folder: string, forgeUrl?: string): void {
  const agent = {
    type: "command",
    command: [process.execPath, workerEntry("demo-agent")],
    passEnv: ["CHIEF_DEMO"],
    sandbox: false,
  };
  const bin = join(folder, "scripted-claude");
  const asClaude = { type: "claude", bin, mcp: ["style-guide"], passEnv: agent.passEnv, sandbox: false };
  const config = {
    roots: [join(folder, "code")],
    publicUrl: "https://laptop.example",
    dispatch: { perCycle: 20, deadline: "4h", settle: "0s" },
    builder: "scripted",
    reviewer: "scripted",
    agents: { scripted: agent, "scripted-claude": asClaude },
    notify: { channels: [] },
    projects: Object.fromEntries(
      PROJECTS.map((project) => [
        project.name,
        {
          check: CHECK,
          builder: project.buildsAsClaude && "scripted-claude",
          weight: project.weight,
          perProject: project.perProject,
          commitCheck: project.commitCheck,
          docs: project.docs,
          sandbox: false,
          ...shipping(folder, project),
          ...hosting(project, forgeUrl),
          ...service(project),
        },
      ]),
    ),
  };
  mkdirSync(join(folder, "chief"), { recursive: true });
  const heading = "# The demo's settings. They are removed with its folder when it ends.\n";
  writeFileSync(join(folder, "chief", "config.yaml"), heading + stringify(config, { lineWidth: 0 }));
  for (const [name, text] of Object.entries(OWNER_SETUP)) applyDemoEdit(join(folder, ".claude"), [name, text]);
  writeFileSync(join(folder, ".claude.json"), JSON.stringify({ mcpServers: MCP_SERVERS }));
  writeFileSync(bin, `#!/bin/sh\nexec ${agent.command.map(quoteWord).join(" ")} "$@"\n`, { mode: 0o755 });
  writeFileSync(join(folder, ".gitconfig"), "[user]\n\tname = You\n\temail = you@example.com\n");
}

function service({ service: wanted }: DemoProject) {
  if (!wanted) return {};
  // Another demo may be running.
  const taken = hostPorts();
  let port: number;
  do port = randomInt(20_000, 30_000);
  while (taken.includes(port));
  return { env: { [wanted.variable]: `http://127.0.0.1:${port}` }, services: [{ run: wanted.run, port }] };
}

function hosting({ name, hosted }: DemoProject, url: string | undefined) {
  if (!hosted || !url) return {};
  const forge = { type: "gitea", url, repo: `you/${name}`, issues: "chief" };
  return { forge, land: "pr", accept: [{ deployment: hosted.deployment }] };
}

function shipping(folder: string, { name, probe }: DemoProject) {
  if (!probe) return {};
  const site = demoSitePath(folder, name);
  const accept = {
    "names-commit": { file: join(site, "version"), contains: "{commit}" },
    command: { command: `cat ~/www/${name}/version`, contains: "{commit}" },
    "only-exists": { file: join(site, "src") },
  }[probe];
  return { deploy: "sh deploy.sh", rollback: "sh deploy.sh", acceptWithin: "5s", accept: [accept] };
}
