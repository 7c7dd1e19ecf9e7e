import { copiedLogin } from "@/lib/agents";
import { type AgentConfig, type Config, ownerCommands, secretSource, settingsOf } from "@/lib/config";
import type { Env } from "@/lib/home";
import { commandsIn } from "@/lib/process";
import { valuesInCopy } from "./copied-texts";
import { expandCopy } from "./copy-globs";
import { type NamedValue, partsOf, valuesIn } from "./named-values";
import { isPath, isWord, namesSetting, SECRET_NAME } from "./secret-signs";

/** A name, or an address without a path. */
const LABEL = /^(\w+:\/\/)?[\w.:@-]+\/?$/;
const LOCAL_ADDRESS = /^(\w+:\/\/)?(localhost|127\.0\.0\.1)(:\d+)?\/?$/;
/** The passwords of servers on a developer's machine. */
const DEFAULT_PASSWORD =
  /^(password|secret|postgres(ql)?|mariadb|mongodb|rabbitmq|minioadmin|elastic|docker|example|changeme|testing|default|develop(ment|er)?)$/i;

export type ProjectAt = { name: string; path: string };

/** The secrets in a value that goes by this name. */
type Finder = (name: string, value: string) => string[];

/** What must not appear in a log or a message: from the config, the environment and a project's copied files. */
export function secretsOf(config: Config, env: Env, project?: ProjectAt): string[] {
  const values = valuesOf(config, env, project, worthMasking);
  return values.filter((value) => !DEFAULT_PASSWORD.test(value) && value !== project?.name);
}

export function valuesOf(config: Config, env: Env, project: ProjectAt | undefined, secretsIn: Finder): string[] {
  const agents = Object.values(config.agents);
  const settings = project && settingsOf(config, project.name);
  const copied =
    project && settings ? expandCopy({ dir: project.path, env }, [...settings.copy, ...settings.deployCopy]) : [];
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
    ...agents.flatMap((agent) => valuesInLogin(agent, env)).flatMap((pair) => secretsIn(...pair)),
    ...Object.entries(settings?.env ?? {}).flatMap(([name, value]) => secretsIn(name, value)),
    ...commands.flatMap((command) => secretsInCommand(command ?? "")),
    ...(settings?.accept ?? []).flatMap(({ url }) =>
      url ? partsOf(url).flatMap(([name, part]) => (SECRET_NAME.test(name) ? secretsIn(name, part) : [])) : [],
    ),
    ...config.notify.channels.flatMap((channel) =>
      "url" in channel ? [channel.url, ...secretsIn("", channel.url)] : [],
    ),
    ...[...config.notify.channels, config.mail, ...Object.values(config.projects).map(({ forge }) => forge)].flatMap(
      (account) => {
        const { variable, command } = secretSource(account);
        return [...(variable && env[variable] ? [env[variable]] : []), ...secretsInCommand(command ?? "")];
      },
    ),
    ...(config.heartbeat ? [config.heartbeat] : []),
    ...copied.flatMap((entry) => valuesInCopy(project?.path ?? "", entry)).flatMap((pair) => secretsIn(...pair)),
  ];
  return [...new Set(values)];
}

/** An agent's commands can read the login that was copied into its sandbox, and so print or commit it. */
function valuesInLogin(agent: AgentConfig, env: Env): NamedValue[] {
  const { files = {}, env: variables = {} } = copiedLogin(agent, env) ?? {};
  const inFiles = Object.values(files).flatMap((text) => [...valuesIn(text.split("\n"))]);
  return [...inFiles, ...Object.entries(variables)].filter(
    ([name, value]) => value && /(token|key|secret)$/i.test(name),
  );
}

/** A mask also reaches commit messages and the owner's steps, so what is plainly a setting gets none. */
function worthMasking(name: string, value: string): string[] {
  const inside = partsOf(value).flatMap(([key, part]) => (SECRET_NAME.test(key) ? part : []));
  if (inside.length) return [value, ...inside];
  if (isPath(value)) return [];
  if (SECRET_NAME.test(name) && !namesSetting(name)) return [value];
  const words = value.split(/[ _]/);
  const isPlain =
    (words.length <= 5 && words.every(isWord) && !SECRET_NAME.test(value)) ||
    ((namesSetting(name) ? LABEL : LOCAL_ADDRESS).test(value) && !/(\d[a-z].*){2}/i.test(value));
  return !isPlain && (value.length >= 12 || (value.length >= 8 && /\d/.test(value))) ? [value] : [];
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
