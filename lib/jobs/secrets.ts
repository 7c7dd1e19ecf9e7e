import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unescape as unescapeQuery } from "node:querystring";
import { type Config, ownerCommands, secretSource, settingsOf } from "@/lib/config";
import type { Env } from "@/lib/home";
import { commandsIn } from "@/lib/process";
import { copiedFiles, piecesOf } from "./copied-texts";
import { expandCopy } from "./copy-globs";

export const SECRET_NAME = /secret|token|pass(word|wd|phrase)?($|_)|(^|_|api)key|credential|private|auth($|_)|dsn/i;
const ASSIGNMENT = /^\s*(?:export\s+)?["']?([^\s"'=]+?)["']?\s*(?:=|:\s|(?<=["']):)\s*(.+)$/;
/** Anywhere in a line, as in JSON, in code, in XML's attributes or in PHP's `define`. */
const QUOTED_PAIR = /(?<![\w.-])([\w.-]{1,80})(?:["']\s*,|["']?\]?\s*(?:=>|[:=]))\s*(["'`])(.{1,4096}?)\2/g;
/** Rules out most lines of a large file at little cost. */
const MAY_NAME_SECRET = /secret|token|pass|key|credential|private|auth|dsn|hook|:\/\/\S*@/i;

export type ProjectAt = { name: string; path: string };

/** The secrets in a value that goes by this name. */
type Finder = (name: string, value: string) => string[];

/** What must not appear in a log or a message: from the config, the environment and a project's copied files. */
export function secretsOf(config: Config, env: Env, project?: ProjectAt): string[] {
  return valuesOf(config, env, project, worthMasking);
}

/** Large copied files, and most of a large folder, are read only with `secretsInBulk`. */
export function valuesOf(
  config: Config,
  env: Env,
  project: ProjectAt | undefined,
  secretsIn: Finder,
  secretsInBulk?: Finder,
): string[] {
  const agents = Object.values(config.agents);
  const settings = project && settingsOf(config, project.name);
  const copied =
    project && settings ? expandCopy({ dir: project.path, env }, [...settings.copy, ...settings.deployCopy]) : [];
  const files = copied.map((path) => copiedFiles(join(project?.path ?? "", path)));
  const commands = settings
    ? [
        settings.check,
        settings.commitCheck,
        settings.preview?.run,
        ...settings.services.map(({ run }) => run),
        ...ownerCommands(settings),
      ]
    : [];
  const values = [
    ...Object.entries(env).flatMap(([name, value]) => (SECRET_NAME.test(name) ? secretsIn(name, value ?? "") : [])),
    ...agents.flatMap((agent) => agent.passEnv.flatMap((name) => secretsIn(name, env[name] ?? ""))),
    ...agents.flatMap((agent) => Object.entries(agent.env).flatMap(([name, value]) => secretsIn(name, value))),
    ...Object.entries(settings?.env ?? {}).flatMap(([name, value]) => secretsIn(name, value)),
    ...commands.flatMap((command) => secretsInCommand(command ?? "")),
    ...(settings?.accept ?? []).flatMap(({ url }) =>
      url ? partsOf(url).flatMap(([name, part]) => (SECRET_NAME.test(name) ? secretsIn(name, part) : [])) : [],
    ),
    ...config.notify.channels.flatMap((channel) =>
      "url" in channel ? [channel.url, ...secretsIn("", channel.url)] : [],
    ),
    ...[...config.notify.channels, config.mail].flatMap((account) => {
      const { variable, command } = secretSource(account);
      return [...(variable && env[variable] ? [env[variable]] : []), ...secretsInCommand(command ?? "")];
    }),
    ...(config.heartbeat ? [config.heartbeat] : []),
    ...files.flatMap((each) => each.settings).flatMap((file) => secretsInFile(readFileSync(file, "utf8"), secretsIn)),
    ...(secretsInBulk ? files.flatMap(({ bulk }) => bulk).flatMap((file) => secretsInLarge(file, secretsInBulk)) : []),
  ];
  return [...new Set(values)];
}

/** The password and the query values of an address, each with its name, as written and decoded. */
export function partsOf(address: string): [name: string, value: string][] {
  const password = /:\/\/[^/\s:]*:([^@\s]+)@/.exec(address)?.[1];
  const query = address.includes("://") ? [...address.matchAll(/[?&]([\w-]+)=([^&#\s]+)/g)] : [];
  const parts = [
    ...(password ? [["password", password]] : []),
    ...query.map(([, name = "", value = ""]) => [name.replaceAll("-", "_"), value]),
  ];
  return parts.flatMap(([name = "", value = ""]) =>
    [...new Set([value, unescapeQuery(value)])].map((each): [string, string] => [name, each]),
  );
}

/** A short plain word such as `production` is a setting, and masking it would garble every message. */
function worthMasking(name: string, value: string): string[] {
  const inside = partsOf(value).flatMap(([key, part]) => (SECRET_NAME.test(key) ? part : []));
  if (inside.length) return [value, ...inside];
  if (/^[/~][\w./ -]*\/[\w. -]*$/.test(value)) return [];
  const opaque = value.length >= 12 || (value.length >= 8 && /\d/.test(value));
  return SECRET_NAME.test(name) || opaque ? [value] : [];
}

/** The value in `TOKEN=…`, `--token …` and `Bearer …`, unless a variable gives it. */
function secretsInCommand(command: string): string[] {
  const isSecret = (name = "") => SECRET_NAME.test(name.replaceAll("-", "_"));
  const secretsInWord = (word: string, before = ""): string[] => {
    const [, name, value = ""] = /^([\w-]+)=(.*)/s.exec(word) ?? [];
    // With a space in it, this is either one quoted value or a command of its own.
    if (isSecret(name)) return [value, value.split(/\s/)[0] ?? ""];
    if (before === "Bearer" || (before.startsWith("--") && !before.includes("=") && isSecret(before))) return [word];
    // A header, or the command that ssh is to run.
    if (/\s/.test(word) && word !== command) return secretsInCommand(word);
    return [...word.matchAll(/([\w-]+)=(?=([^&]+))/g)].flatMap(([, key, inner = ""]) => (isSecret(key) ? inner : []));
  };
  return commandsIn(command)
    .flatMap(({ words }) => words.flatMap((word, at) => secretsInWord(word, words[at - 1])))
    .flatMap((value) => value.split("$")[0] || []);
}

function secretsInFile(text: string, secretsIn: Finder): string[] {
  return text.split(/\r\n?|\n/).flatMap((line) => {
    const pairs = [...line.matchAll(QUOTED_PAIR)].flatMap(([, name = "", , value = ""]) => secretsIn(name, value));
    const [, name, value] = ASSIGNMENT.exec(line) ?? [];
    const bare = /^\s*([^\s#]{12,})\s*$/.exec(line)?.[1];
    // A line of a key in base64 may end in `==`.
    if (name === undefined || value === undefined || value === "=")
      return [...pairs, ...(bare ? secretsIn("", bare) : [])];
    const unquoted = /^(["'])(.*?)\1/.exec(value)?.[2] ?? value.replace(/\s+#.*|,?\s*$/, "");
    return [...pairs, ...secretsIn(name, unquoted)];
  });
}

function secretsInLarge(file: string, secretsIn: Finder): string[] {
  const found = new Set<string>();
  for (const piece of piecesOf(file)) {
    const lines = piece.split("\n").filter((line) => MAY_NAME_SECRET.test(line));
    for (const value of secretsInFile(lines.join("\n"), secretsIn)) found.add(value);
  }
  return [...found];
}
