import { join } from "node:path";
import JSON5 from "json5";
import { parse as parseToml } from "smol-toml";
import { type AgentConfig, acpCliOf } from "@/lib/config";
import { readTextFile, realPath, tryLstat } from "@/lib/home";
import { claudeAccess, claudeStateFile, MAX_SETTINGS_BYTES } from "./claude-access";
import { readDenyRules } from "./claude-rules";
import { type Fields, isRecord } from "./markdown";
import type { Sources } from "./sources";
import type { ModelAccess, OwnerSetup } from "./types";

/** One settings file of a CLI. A later one outranks an earlier. */
interface Layer {
  name: string;
  values: Fields;
  /** An order may have written it, so it can name no program. */
  inRepo: boolean;
}

/** What Chief takes from a layer, or says that it does not. */
interface Reading {
  model?: unknown;
  effort?: unknown;
  servers?: unknown;
  hooks?: unknown;
  plugins?: unknown;
  /** Globs of further instruction files. */
  instructions?: unknown;
  /** Globs of instruction files to pass over. */
  excludes?: unknown;
  deny?: unknown;
  ask?: unknown;
  variables?: Fields;
  /** Further keys that sway the agent by day. */
  others?: string[];
}

const CLAUDE_EFFORTS = ["low", "medium", "high", "xhigh", "max"];
/** They are about the terminal, and have no line in the list. */
const CLAUDE_LOOKS =
  /^(\$schema|statusLine|theme|tui|spinner.*|feedback.*|autoUpdates.*|cleanupPeriodDays|extraKnownMarketplaces|skip.*Prompt|.*Notif.*|voice.*|editorMode|verbose)$/;
const CHOICE_VARIABLES = ["ANTHROPIC_MODEL", "CLAUDE_CODE_EFFORT_LEVEL"];

const record = (value: unknown): Fields => (isRecord(value) ? value : {});
const word = (value: unknown) => (typeof value === "string" && /^\w\S{0,200}$/.test(value) ? value : undefined);

function parseJsonc(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // OpenCode fills these in before it parses, so they may stand without quotes.
    return JSON5.parse(text.replace(/(?<=[:,[]\s*)\{(env|file):[^}"\n]*\}/g, "null"));
  }
}

function layerOf(sources: Sources, name: string, inRepo: boolean, text: () => string): Layer[] {
  try {
    const values = name.endsWith(".toml") ? parseToml(text()) : parseJsonc(text().trim() || "{}");
    return [{ name, inRepo, values: record(values) }];
  } catch {
    sources.leftOut("settings", name, "It cannot be read.");
    return [];
  }
}

async function readLayers(sources: Sources, users: string[], repos: string[]): Promise<Layer[]> {
  const layers = users
    .filter(tryLstat)
    .flatMap((path) => layerOf(sources, sources.nameOf(path), false, () => readTextFile(path, MAX_SETTINGS_BYTES)));
  for (const name of repos) {
    const source = await sources.find("settings", name);
    const text = source && (await sources.text("settings", source));
    if (text) layers.push(...layerOf(sources, name, true, () => text));
  }
  return layers;
}

type Reader = (sources: Sources, agent: AgentConfig) => Promise<(Layer & Reading)[]>;

const READERS: Record<AgentConfig["type"], Reader> = {
  command: async () => [],
  async acp(sources, agent) {
    // Without a sandbox the CLI reads the owner's settings itself.
    if (acpCliOf(agent) !== "gemini" || !agent.sandbox) return [];
    const layers = await readLayers(sources, [join(sources.places.gemini, "settings.json")], [".gemini/settings.json"]);
    return layers.map((layer) => {
      const { model, mcpServers, hooks } = layer.values;
      return { ...layer, model: record(model).name, servers: mcpServers, hooks };
    });
  },
  async claude(sources) {
    const { places, env, home, root } = sources;
    const users = [join(places.claude, "settings.json"), claudeStateFile(home.user, env)];
    const layers = await readLayers(sources, users, [
      ".mcp.json",
      ".claude/settings.json",
      ".claude/settings.local.json",
    ]);
    return layers.map((layer) => {
      const { model, effortLevel, hooks, enabledPlugins, mcpServers, projects, env: given, ...rest } = layer.values;
      if (layer.name.endsWith("claude.json") || layer.name === ".mcp.json") {
        const here = Object.entries(record(projects)).find(([path]) => realPath(path) === root)?.[1];
        return { ...layer, servers: { ...record(mcpServers), ...record(record(here).mcpServers) } };
      }
      const variables = record(given);
      const { permissions, claudeMdExcludes, ...others } = rest;
      const { deny, ask, ...otherPermissions } = record(permissions);
      return {
        ...layer,
        model: env.ANTHROPIC_MODEL ? undefined : (variables.ANTHROPIC_MODEL ?? model),
        effort: CLAUDE_EFFORTS.find((level) => level === (variables.CLAUDE_CODE_EFFORT_LEVEL ?? effortLevel)),
        variables,
        excludes: claudeMdExcludes,
        deny,
        ask,
        others: [
          ...Object.keys(otherPermissions).map((key) => `permissions.${key}`),
          ...Object.keys(others).filter((key) => !CLAUDE_LOOKS.test(key)),
        ],
        hooks,
        plugins: Object.entries(record(enabledPlugins)).flatMap(([name, on]) => (on ? name : [])),
      };
    });
  },
  async codex(sources) {
    const names = ["config.toml", "hooks.json"];
    const inFolder = (folder: string) => names.map((name) => join(folder, name));
    const layers = await readLayers(sources, inFolder(sources.places.codex), inFolder(".codex"));
    return layers.map((layer) => {
      const values = { ...layer.values, ...record(record(layer.values.profiles)[String(layer.values.profile)]) };
      const elsewhere = (values.model_provider ?? "openai") !== "openai" && !sources.env.OPENAI_BASE_URL;
      if (elsewhere && word(values.model))
        sources.leftOut(
          "model",
          String(values.model),
          "Its provider is not used. Set OPENAI_BASE_URL in the agent's env.",
        );
      return {
        ...layer,
        model: elsewhere ? undefined : values.model,
        effort: values.model_reasoning_effort,
        servers: values.mcp_servers,
        hooks: values.hooks ?? values.notify,
        plugins: Object.keys(record(values.plugins)),
      };
    });
  },
  async opencode(sources) {
    const { places, env, home } = sources;
    const names = (folder?: string) =>
      folder ? ["opencode.json", "opencode.jsonc"].map((name) => join(folder, name)) : [];
    const users = [
      ...[join(places.opencode, "config.json"), ...names(places.opencode), env.OPENCODE_CONFIG ?? []].flat(),
      ...[join(home.user, ".opencode"), env.OPENCODE_CONFIG_DIR].flatMap(names),
    ];
    const inline = env.OPENCODE_CONFIG_CONTENT;
    const layers = [
      ...(await readLayers(sources, users, [...names("."), ...names(".opencode")])),
      ...(inline ? layerOf(sources, "OPENCODE_CONFIG_CONTENT", false, () => inline) : []),
    ];
    return layers.map((layer) => {
      const { model, mcp, plugin, instructions, agent } = layer.values;
      const build = record(record(agent).build);
      // The CLI reads the user's own settings, with their `instructions` and their `{env:…}`.
      return {
        ...layer,
        model: build.model ?? model,
        effort: build.variant,
        servers: mcp,
        plugins: plugin,
        instructions: layer.inRepo ? instructions : undefined,
      };
    });
  },
};

const texts = (value: unknown) =>
  [value].flat().filter((each): each is string => typeof each === "string" && each !== "");

/** Names only: a value may be a key. */
function listOtherSettings(sources: Sources, layer: Layer & Reading, { env, keyHelper }: ModelAccess): void {
  const { name, inRepo, variables = {}, others = [] } = layer;
  const isTaken = (key: string) => !inRepo && (key === "apiKeyHelper" ? Boolean(keyHelper) : Object.hasOwn(env, key));
  const names = Object.keys(variables).filter((key) => !CHOICE_VARIABLES.includes(key));
  const leaveOut = (keys: string[], why: string) => {
    const left = keys.filter((key) => !isTaken(key));
    if (left.length) sources.leftOut("settings", `${left.join(", ")} of ${name}`, why);
  };
  const isPermission = (key: string) => key.startsWith("permissions.");
  const taken = [...others, ...names].filter(isTaken);
  if (taken.length) sources.loaded("settings", taken.join(", "), `From ${name}`);
  leaveOut(names, "Set what is needed in the project's `env`, or for the CLI itself in the agent's.");
  leaveOut(others.filter(isPermission), "Chief's sandbox decides what is allowed.");
  leaveOut(
    others.filter((key) => !isPermission(key)),
    "Chief does not pass such settings on.",
  );
}

/** The owner's model, effort, login, rules and MCP servers for one agent. Only a role that `writes` gets servers. */
export async function readCliSettings(sources: Sources, agent: AgentConfig, writes: boolean) {
  const layers = await READERS[agent.type](sources, agent);
  const choose = (kind: "model" | "effort") => {
    const layer = layers.findLast((each) => word(each[kind]));
    const [own, owners] = [agent[kind], word(layer?.[kind])];
    if (agent.type === "command") return undefined;
    if (own ?? owners) sources.loaded(kind, own ?? owners ?? "", `From ${own ? "Chief's config" : layer?.name}`);
    return own ?? owners;
  };
  const chosen = { model: choose("model"), effort: choose("effort") };

  const serversIn = (inRepo: boolean) =>
    layers.flatMap((layer) => (layer.inRepo === inRepo ? Object.entries(record(layer.servers)) : []));
  const owners = new Map(serversIn(false));
  const inRepo = serversIn(true).map(([name]) => name);
  const mcp: OwnerSetup["mcp"] = {};
  for (const name of writes ? new Set([...owners.keys(), ...inRepo, ...agent.mcp]) : []) {
    const leftOut = (why: string) => sources.leftOut("MCP server", name, why);
    if (agent.type === "acp") leftOut("Chief gives an agent of type `acp` no servers.");
    else if (!owners.has(name))
      leftOut(
        inRepo.includes(name) ? "A repo's servers never run." : "It is named in `mcp`, and you have no such server.",
      );
    else if (!agent.mcp.includes(name)) leftOut("It is not named in this agent's `mcp`.");
    else {
      mcp[name] = record(owners.get(name));
      sources.loaded("MCP server", name);
    }
  }
  const access = claudeAccess(agent, sources.home.user, sources.env);
  for (const layer of layers) {
    const { name, hooks, plugins } = layer;
    listOtherSettings(sources, layer, access);
    if (Object.keys(hooks ?? {}).length) sources.leftOut("hooks", name, "Hooks never run.");
    if (texts(plugins).length)
      sources.leftOut(
        "plugins",
        texts(plugins).join(", "),
        "Plugins can run code. Their skills and subagents are left out with them.",
      );
  }
  const deny = layers.flatMap((layer) =>
    readDenyRules(sources, { ...layer, deny: texts(layer.deny), ask: texts(layer.ask) }),
  );
  const excludes = layers.flatMap((layer) => {
    const globs = texts(layer.excludes);
    if (globs.length) sources.loaded("settings", `claudeMdExcludes ${globs.join(", ")}`, `From ${layer.name}`);
    return globs;
  });
  const globs = layers.flatMap(({ instructions }) => texts(instructions));
  return {
    ...chosen,
    access,
    deny,
    excludes,
    mcp,
    otherMcp: [...owners.keys()].filter((name) => !Object.hasOwn(mcp, name)),
    instructions: globs.flatMap((glob) => sources.main.matching(glob.replace(/^\.\//, ""))),
  };
}
