import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Config, ownerCommands, secretSource, settingsOf } from "@/lib/config";
import type { Env } from "@/lib/home";
import { commandsIn } from "@/lib/process";

const SECRET_NAME = /secret|token|pass(word|wd|phrase)?($|_)|(^|_|api)key|credential|private|auth($|_)|dsn/i;
const ASSIGNMENT = /^\s*(?:export\s+)?["']?([^\s"'=]+?)["']?\s*(?:=|:\s|(?<=["']):)\s*(.+)$/;
const MAX_BYTES = 256 * 1024;

type Project = { name: string; path: string };

/** The secrets in a value that goes by this name. */
type Finder = (name: string, value: string) => string[];

/** What must not appear in a log or a message: from the config, the environment and a project's copied files. */
export function secretsOf(config: Config, env: Env, project?: Project): string[] {
  return valuesOf(config, env, project, worthMasking);
}

/** Those that stop a release. A mask costs nothing, but a question costs a night, so an address or a plain word is none. */
export function certainSecretsOf(config: Config, env: Env, project: Project): string[] {
  const isWord = (value: string) => /^([a-z]{1,15}|[A-Z][a-z]{1,14}|\d{1,12})$/.test(value);
  return valuesOf(config, env, project, certainlySecret).filter((value) => value.length >= 8 && !isWord(value));
}

function valuesOf(config: Config, env: Env, project: Project | undefined, secretsIn: Finder): string[] {
  const agents = Object.values(config.agents);
  const settings = project && settingsOf(config, project.name);
  const files =
    project && settings ? [...settings.copy, ...settings.deployCopy].map((path) => join(project.path, path)) : [];
  const commands = settings ? [settings.check, ...ownerCommands(settings)] : [];
  const values = [
    ...Object.entries(env).flatMap(([name, value]) => (SECRET_NAME.test(name) ? secretsIn(name, value ?? "") : [])),
    ...agents.flatMap((agent) => agent.passEnv.flatMap((name) => secretsIn(name, env[name] ?? ""))),
    ...agents.flatMap((agent) => Object.entries(agent.env).flatMap(([name, value]) => secretsIn(name, value))),
    ...commands.flatMap((command) => secretsInCommand(command ?? "")),
    ...config.notify.channels.flatMap((channel) =>
      "url" in channel ? [channel.url, ...secretsIn("", channel.url)] : [],
    ),
    ...[...config.notify.channels, config.mail].flatMap((account) => {
      const { variable, command } = secretSource(account);
      return [...(variable && env[variable] ? [env[variable]] : []), ...secretsInCommand(command ?? "")];
    }),
    ...(config.heartbeat ? [config.heartbeat] : []),
    ...files.flatMap(textsAt).flatMap((text) => secretsInFile(text, secretsIn)),
  ];
  return [...new Set(values)];
}

/** A short plain word such as `production` is a setting, and masking it would garble every message. */
function worthMasking(name: string, value: string): string[] {
  const password = /:\/\/[^/\s:]*:([^@\s]+)@/.exec(value)?.[1];
  if (password) return [value, password];
  if (/^[/~][\w./ -]*\/[\w. -]*$/.test(value)) return [];
  const opaque = value.length >= 12 || (value.length >= 8 && /\d/.test(value));
  return SECRET_NAME.test(name) || opaque ? [value] : [];
}

function certainlySecret(name: string, value: string): string[] {
  const password = /:\/\/[^/\s:]*:([^@\s]+)@/.exec(value)?.[1];
  if (password) return [password];
  if (/PUBLI(C|SHABLE)|_(ID|UR[LI]|PATH|FILE|NAME)$/i.test(name)) return [];
  const random = /^[\w+/=-]{20,}$/.test(value) && /(\d[a-z].*){3}/i.test(value);
  return SECRET_NAME.test(name) || random ? worthMasking(name, value) : [];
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
    const [, name, value] = ASSIGNMENT.exec(line) ?? [];
    const bare = /^\s*([^\s#]{12,})\s*$/.exec(line)?.[1];
    // A line of a key in base64 may end in `==`.
    if (name === undefined || value === undefined || value === "=") return bare ? secretsIn("", bare) : [];
    const unquoted = /^(["'])(.*?)\1/.exec(value)?.[2] ?? value.replace(/\s+#.*|,?\s*$/, "");
    return secretsIn(name, unquoted);
  });
}

function textsAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) return stats.size <= MAX_BYTES ? [readFileSync(path, "utf8")] : [];
  // Installed packages hold no secret of the owner's, and their paths would be masked in every log.
  if (!stats?.isDirectory() || /\/(node_modules|\.?venv)\/?$/.test(path)) return [];
  const inside = readdirSync(path, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return inside.slice(0, 100).flatMap((entry) => textsAt(join(entry.parentPath, entry.name)));
}
