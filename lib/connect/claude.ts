import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { type Env, expandPath, type Home, workerEntry } from "@/lib/home";
import { serviceProgram } from "@/lib/service";
import { GUARDED_TOOLS } from "./guard";
import { openJsonFile } from "./json-file";

const hookGroup = z.object({ hooks: z.array(z.object({ command: z.unknown().optional() })).optional() });
const settingsShape = z.object({
  hooks: z.object({ PreToolUse: z.array(hookGroup).optional() }).optional(),
  disableAllHooks: z.unknown().optional(),
});
const userShape = z.object({ mcpServers: z.record(z.string(), z.unknown()).optional() });

/** Ends the hook's command, and so tells it from the owner's own hooks. */
const HOOK_MARKER = "# added by chief connect";

export interface ClaudeSettingChange {
  file: string;
  /** The setting, by its path in the file. */
  key: string;
  removed: unknown[];
  added: unknown[];
}

export interface ConnectPlan {
  changes: ClaudeSettingChange[];
  warnings: string[];
  apply(): void;
}

/** What connecting Claude Code, or undoing that, would change. Both files are read before either is written. */
export function planClaude(home: Home, env: Env, connected: boolean): ConnectPlan {
  const folder = env.CLAUDE_CONFIG_DIR ? expandPath(env.CLAUDE_CONFIG_DIR, home.user, process.cwd()) : null;
  const userFile = join(folder ?? home.user, ".claude.json");
  const settingsFile = join(folder ?? join(home.user, ".claude"), "settings.json");
  const user = openJsonFile(userFile, userShape);
  const settings = openJsonFile(settingsFile, settingsShape);

  const [node = "", bin = ""] = serviceProgram({ home, env, platform: process.platform }).command;
  const server = { type: "stdio", command: node, args: [bin, "mcp"], env: { CHIEF_HOME: home.root } };
  const hook = { type: "command", command: hookCommand(node, home, settingsFile), timeout: 30 };
  const edits = [
    { file: userFile, key: "mcpServers.chief", save: user.save, ...setServer(user.data, connected ? [server] : []) },
    {
      file: settingsFile,
      key: "hooks.PreToolUse",
      save: settings.save,
      ...setHook(settings.data, connected ? [{ matcher: GUARDED_TOOLS.join("|"), hooks: [hook] }] : []),
    },
  ].filter(({ removed, added }) => !isDeepStrictEqual(removed, added));

  const warnings = [
    settings.data.disableAllHooks === true && `${settingsFile} sets disableAllHooks, so the hook will not run.`,
    bin.includes("/_npx/") &&
      "This Chief runs from npx's cache. Once that is cleared, the hook stops every call. Install Chief and connect again.",
  ].flatMap((warning) => (connected && warning) || []);
  return {
    changes: edits.map(({ save: _, ...change }) => change),
    warnings,
    apply() {
      for (const { save } of edits) save();
    },
  };
}

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** Claude Code lets a call through on any exit but 2, so the shell turns a missing Node or Chief into that too. */
function hookCommand(node: string, home: Home, settingsFile: string): string {
  const broken = `Chief's hook could not run, so the call was stopped. The owner can run "chief connect claude" again, or remove the hook from ${settingsFile}.`;
  const run = [node, workerEntry("hook"), home.root].map(quoted).join(" ");
  return `${run} || { [ $? = 2 ] || echo ${quoted(broken)} >&2; exit 2; } ${HOOK_MARKER}`;
}

function setServer(user: z.infer<typeof userShape>, added: unknown[]) {
  const { chief, ...others } = user.mcpServers ?? {};
  const servers = added.length > 0 ? { ...user.mcpServers, chief: added[0] } : others;
  user.mcpServers = Object.keys(servers).length > 0 ? servers : undefined;
  return { removed: chief === undefined ? [] : [chief], added };
}

function setHook(settings: z.infer<typeof settingsShape>, added: object[]) {
  const isOurs = ({ command }: { command?: unknown }) => typeof command === "string" && command.endsWith(HOOK_MARKER);
  const groups = settings.hooks?.PreToolUse ?? [];
  const removed = groups.flatMap((group) =>
    group.hooks?.some(isOurs) ? { ...group, hooks: group.hooks.filter(isOurs) } : [],
  );
  // The owner may have put hooks of their own into Chief's group.
  const kept = groups.flatMap((group) => {
    if (!group.hooks?.some(isOurs)) return group;
    const hooks = group.hooks.filter((hook) => !isOurs(hook));
    return hooks.length > 0 ? { ...group, hooks } : [];
  });
  const all = [...kept, ...added];
  const hooks = { ...settings.hooks, PreToolUse: all.length > 0 ? all : undefined };
  settings.hooks = Object.values(hooks).some((value) => value !== undefined) ? hooks : undefined;
  return { removed, added };
}
