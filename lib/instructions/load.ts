import { join } from "node:path";
import { type AgentConfig, acpCliOf } from "@/lib/config";
import type { Repo } from "@/lib/git";
import { type Env, type Home, isWithin, realPath } from "@/lib/home";
import { maskSecrets } from "@/lib/process";
import { clip } from "@/lib/text";
import { readCliSettings } from "./cli-settings";
import { type Instruction, readInstructions } from "./instruction-files";
import { mainFiles } from "./main-files";
import { placesOf } from "./places";
import { type Definition, readSkills, readSubagents } from "./skills";
import { writeSnapshot } from "./snapshot";
import { type Source, Sources } from "./sources";
import { type OwnerSetup, PLUGIN } from "./types";

interface SetupRequest {
  home: Home;
  /** The owner's copy, and the name of its main branch. */
  repo: Repo;
  main: string;
  agent: AgentConfig;
  /** The environment that the agent's CLI gets. */
  env: Env;
  /** Only a role that writes gets skills, subagents and MCP servers. */
  writes: boolean;
  /** Where files for the agent go. It must be out of the reach of confined work. */
  folder: string;
  secrets: string[];
}

/** What does not fit is in a file, which the model is told to read. */
const INLINE_CHARACTERS = 100_000;
const MAX_DESCRIPTION = 500;

const ABOUT_INSTRUCTIONS =
  "The owner's standing instructions follow, each file with what it imports. The repo's are as on its main branch, and hold " +
  "even where the working directory has another version. Where one needs a person or a tool that you lack, your task comes first.";

/** Gathers what the owner's own agent has by day. Nothing is read from an order's worktree. */
export async function loadOwnerSetup(request: SetupRequest): Promise<OwnerSetup> {
  const { home, repo, agent, env, writes } = request;
  const places = placesOf(agent.type, home.user, env);
  const sources = new Sources(repo, await mainFiles(repo, request.main), home, env, places);
  const { instructions: more, excludes, ...settings } = await readCliSettings(sources, agent, writes);
  const instructions = await readInstructions(sources, acpCliOf(agent) ?? agent.type, more, excludes);
  const [skills, subagents] = writes ? [await readSkills(sources), await readSubagents(sources)] : [[], []];

  const folder = realPath(request.folder);
  const mask = (text: string) => maskSecrets(text, request.secrets);
  const files = new Map<string, string | Source>();
  const put = (name: string, text: string) => {
    files.set(name, mask(text));
    return join(folder, name);
  };
  const native = agent.type === "claude";
  const list = (intro: string, all: Definition[], fileOf: (name: string) => string) => {
    const lines = all.map(({ name, description, text }) => {
      const file = put(fileOf(name), text);
      const about = clip(description.replace(/\s+/g, " ").trim(), MAX_DESCRIPTION);
      return native ? `- ${PLUGIN}:${name}: ${about}` : `- ${name}: ${about} (${file})`;
    });
    return lines.length ? [intro, ...lines].join("\n") : "";
  };
  const parts = [
    describeInstructions(
      instructions.flatMap((each) => (each.readByCli ? [] : { ...each, text: mask(each.text) })),
      put,
    ),
    list(
      `The owner's skills. When one fits your work, ${native ? "load it with the Skill tool" : "read its file"} first, and follow it:`,
      skills,
      (name) => `skills/${name}/SKILL.md`,
    ),
    list(
      native
        ? "The owner's subagents, for the Agent tool:"
        : "The owner's subagents. You cannot start them: when one fits your work, read its file and do its part yourself:",
      subagents,
      (name) => `agents/${name}.md`,
    ),
  ].filter(Boolean);
  for (const skill of skills) for (const [name, file] of skill.files) files.set(join("skills", skill.name, name), file);
  if (files.size > 0) {
    put(".claude-plugin/plugin.json", JSON.stringify({ name: PLUGIN }));
    await writeSnapshot(sources, folder, files);
  }

  const inHome = skills.flatMap(({ path, name }) =>
    path && isWithin(path, home.user) && !isWithin(path, sources.root) ? { path, name } : [],
  );
  const linkOf = (path: string) => realPath(home.user) + path.slice(home.user.length);
  return {
    ...settings,
    text: parts.length ? mask(`<owner-setup>\n${parts.join("\n\n")}\n</owner-setup>\n`) : "",
    folder: files.size > 0 ? folder : null,
    links: Object.fromEntries(inHome.map(({ path, name }) => [linkOf(path), join(folder, "skills", name)])),
    hasSkills: skills.length > 0,
    hasSubagents: subagents.length > 0,
    items: sources.items.map((item) => ({ ...item, name: mask(item.name), note: item.note && mask(item.note) })),
  };
}

/** Short files for the whole repo get their room first, so that one huge file does not push out the rest. */
function describeInstructions(all: Instruction[], put: (name: string, text: string) => string): string {
  const room = new Map<Instruction, number>();
  let left = INLINE_CHARACTERS;
  const ranked = all.toSorted((a, b) => Number(!!a.scope) - Number(!!b.scope) || a.text.length - b.text.length);
  for (const each of ranked) {
    const { length } = each.text;
    room.set(each, length <= left ? length : each.scope ? 0 : Math.floor(left / 2));
    left -= room.get(each) ?? 0;
  }
  const sections = all.map((each, index) => {
    const { name, scope, text } = each;
    const shown = text.slice(0, room.get(each));
    const when = scope ? "before you work on those files" : "before you begin";
    const rest = shown.length < text.length && `(Read all of it ${when}: ${put(`instructions/${index + 1}.md`, text)})`;
    return [`# From ${name}${scope ? `, for work on ${scope}` : ""}`, shown, rest].filter(Boolean).join("\n\n");
  });
  return sections.length ? [ABOUT_INSTRUCTIONS, ...sections].join("\n\n") : "";
}
