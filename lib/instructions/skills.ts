import { basename, isAbsolute, join, resolve } from "node:path";
import { parse as parseToml } from "smol-toml";
import { listOf } from "@/lib/text";
import { foldersWithSetup } from "./instruction-files";
import { type Fields, joinFrontMatter, splitFrontMatter } from "./markdown";
import type { Source, Sources } from "./sources";

/** A skill or a subagent. */
export interface Definition {
  name: string;
  description: string;
  /** Its file, with only the front matter that is allowed. */
  text: string;
}

export interface Skill extends Definition {
  /** Its folder as the owner's CLI names it. A command has none. */
  path?: string;
  /** Its scripts and references, by their paths in its folder. */
  files: Map<string, Source>;
}

/** Other keys can run commands, grant tools, start servers or write outside the worktree. */
const ALLOWED = {
  skill: ["description", "when_to_use", "argument-hint", "arguments"],
  subagent: ["description", "tools", "disallowedTools", "model", "effort", "maxTurns", "skills"],
};
/** Cut too, but not worth a mention. */
const WITHOUT_EFFECT =
  /^(name|license|metadata|version|author|tags|compatibility|colou?r|user-invocable|mode|disable.*)$/;
/** Keys, installed packages, and whatever would make a skill a plugin with hooks of its own. */
const NOT_COPIED = /^(\.|(node_modules|__pycache__|venv)$)/;
const CLUTTER = /^(\.DS_Store|\.git(ignore|keep|attributes)?|__pycache__)$/;

const isPlain = (value: unknown) => [value].flat().every((each) => /^(string|number)$/.test(typeof each));

function define(sources: Sources, kind: keyof typeof ALLOWED, path: string, read: { fields: Fields; body: string }) {
  const { fields, body } = read;
  const fallback = basename(path).replace(/\.(md|toml)$/, "");
  const name = (typeof fields.name === "string" && fields.name ? fields.name : fallback)
    .replace(/[^\p{L}\p{N}_-]+/gu, "-")
    .slice(0, 64);
  const from = sources.nameOf(path);
  if (String(fields["disable-model-invocation"]) === "true")
    return sources.leftOut(kind, name, "Only you may start it.");
  if (fields.disable === true) return sources.leftOut(kind, name, "It is disabled.");
  if (sources.items.some((item) => item.loaded && item.kind === kind && item.name.toLowerCase() === name.toLowerCase()))
    return sources.leftOut(kind, from, `Another ${kind} has the name ${name}.`);

  const kept = Object.entries(fields).filter(([key, value]) => ALLOWED[kind].includes(key) && isPlain(value));
  const cut = Object.keys(fields).filter((key) => !kept.some(([other]) => other === key) && !WITHOUT_EFFECT.test(key));
  const firstLine = body.trim().split("\n", 1)[0]?.replace(/^#+ */, "");
  const description = typeof fields.description === "string" ? fields.description : (firstLine ?? name);
  sources.loaded(kind, name, `From ${from}`);
  if (cut.length)
    sources.leftOut(
      "settings",
      `${listOf(cut)} of the ${kind} ${name}`,
      "Chief keeps only front matter that it knows to be safe.",
    );
  return { name, description, text: joinFrontMatter({ ...Object.fromEntries(kept), name, description }, body) };
}

export async function readSkills(sources: Sources): Promise<Skill[]> {
  const { skills: places } = sources.places;
  const nested = foldersWithSetup(sources).slice(1);
  const inPackages = nested.flatMap((folder) =>
    places.flatMap((place) => (isAbsolute(place) ? [] : join(folder, place))),
  );
  const skills: Skill[] = [];
  const seen = new Set<string>();
  for (const place of [...places, ...inPackages]) {
    const parent = await sources.find("skill", place);
    for (const entry of parent?.isFolder ? sources.namesIn(parent) : []) {
      if (!parent || entry.startsWith(".")) continue;
      const folder = await sources.find("skill", join(parent.path, entry), parent.origin);
      if (!folder?.isFolder || seen.has(folder.path)) continue;
      seen.add(folder.path);
      const file = await sources.find("skill", join(folder.path, "SKILL.md"), folder.origin);
      const text = file && (await sources.text("skill", file));
      const path = resolve(sources.root, place, entry);
      if (!file) sources.leftOut("skill", sources.nameOf(path), "It has no SKILL.md that Chief may read.");
      const skill = text && define(sources, "skill", path, splitFrontMatter(text));
      if (!skill) continue;
      const files = await sources.walk("skill", folder, (name) => {
        if (NOT_COPIED.test(basename(name)) && !CLUTTER.test(basename(name)))
          sources.leftOut("skill", join(skill.name, name), "A skill's packages and dot files are not copied.");
        // A second SKILL.md would bring front matter of its own.
        return !NOT_COPIED.test(basename(name)) && basename(name).toLowerCase() !== "skill.md";
      });
      skills.push({ ...skill, path, files });
    }
  }
  return [...skills, ...(await readCommands(sources))];
}

/** Claude Code offers the model each command as a skill. */
async function readCommands(sources: Sources): Promise<Skill[]> {
  const commands: Skill[] = [];
  for (const place of sources.places.commands) {
    const folder = await sources.find("skill", place);
    const files = folder?.isFolder ? await sources.walk("skill", folder, (name) => !name.startsWith(".")) : [];
    for (const [name, file] of files) {
      const text = name.endsWith(".md") && !/^readme\./i.test(basename(name)) && (await sources.text("skill", file));
      const command = text && define(sources, "skill", resolve(sources.root, place, name), splitFrontMatter(text));
      if (command) commands.push({ ...command, files: new Map() });
    }
  }
  return commands;
}

export async function readSubagents(sources: Sources): Promise<Definition[]> {
  const subagents: Definition[] = [];
  for (const place of sources.places.subagents) {
    const folder = await sources.find("subagent", place);
    const files = folder?.isFolder ? await sources.walk("subagent", folder, (name) => !name.startsWith(".")) : [];
    for (const [name, file] of files) {
      const text = /\.(md|toml)$/.test(name) && (await sources.text("subagent", file));
      if (!text) continue;
      const path = resolve(sources.root, place, name);
      const read = name.endsWith(".toml") ? fromToml(text) : splitFrontMatter(text);
      if (read.fields.mode === "primary" || /^readme\./i.test(basename(name))) continue;
      const subagent = read.fields.description
        ? define(sources, "subagent", path, read)
        : sources.leftOut("subagent", sources.nameOf(path), "It has no description that can be read.");
      if (subagent) subagents.push(subagent);
    }
  }
  return subagents;
}

function fromToml(text: string): { fields: Fields; body: string } {
  try {
    const { developer_instructions, ...fields } = parseToml(text);
    return { fields, body: String(developer_instructions ?? "") };
  } catch {
    return { fields: {}, body: "" };
  }
}
