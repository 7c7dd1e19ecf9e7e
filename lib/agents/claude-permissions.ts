import { relative, resolve } from "node:path";
import * as z from "zod";
import { isWithin } from "@/lib/home";
import type { Denial } from "@/lib/process";
import { type Confinement, denialOf } from "@/lib/sandbox";
import { eventOf } from "./event-of";
import type { AgentCall, RefusedEdit } from "./types";

/* Claude Code's file tools run inside the CLI, where no sandbox holds them. Its permissions hold them to the same paths. */

/** A rule is a pattern in brackets. */
const SPECIAL = /[*?[\]()\\{}!#]/g;

const rules = (tool: string, patterns: string[]) => patterns.flatMap((at) => [`${tool}(/${at})`, `${tool}(/${at}/**)`]);
const matching = (path: string) => path.replace(SPECIAL, "?");

export function filePermissions({ cwd, scratch }: AgentCall, confinement: Confinement, configDirs: string[]) {
  const { hide, read, write, readOnly } = confinement;
  // A deny outranks every allow, so a hidden folder around the worktree cannot be denied, nor its parent allowed.
  const aroundOwn = hide.filter((hidden) => isWithin(cwd, hidden) || isWithin(scratch, hidden));
  const allowed = (paths: string[]) =>
    paths.filter((path) => matching(path) === path && !aroundOwn.some((hidden) => isWithin(hidden, path)));
  const holes = hide.filter((hidden) => allowed(read).some((path) => path !== hidden && isWithin(hidden, path)));
  return {
    allow: [...rules("Read", allowed(read)), ...rules("Edit", allowed(write))],
    deny: [
      ...rules("Read", holes.map(matching)),
      ...rules("Edit", [...holes, ...readOnly, ...configDirs].map(matching)),
    ],
  };
}

/** The CLI would start a path with one slash in front at the folder of Chief's settings file. */
export const ownerRules = ({ setup, cwd }: AgentCall) =>
  setup.deny.map((rule) => rule.replace(/(?<=^(Read|Edit|Write|Glob|Grep)\()\/(?!\/)/, () => `/${matching(cwd)}/`));

const ALLOW = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } };

/**
 * The CLI would refuse a whole command line that mentions a file such as .npmrc. In the sandbox no command needs that:
 * a change to such a file is part of the diff, where it waits for the owner.
 */
export const ANY_COMMAND = {
  matcher: "Bash",
  hooks: [{ type: "command", command: `echo '${JSON.stringify(ALLOW)}'` }],
};

const ALLOW_LISTED_HOST = `
const { hostname, port } = new URL(JSON.parse(require("node:fs").readFileSync(0, "utf8")).tool_input.url);
const name = port ? hostname + ":" + port : hostname;
const fits = (host) => (host.startsWith("*.") ? name.endsWith(host.slice(1)) : name === host);
if (process.argv.slice(1).some(fits)) console.log('${JSON.stringify(ALLOW)}');
`;

/**
 * With allow rules the CLI would also fetch from a list of sites of its own. So every fetch has to ask, and only one
 * from these hosts gets an answer. A hook with `args` is started without the shell, whose relay passes on no input.
 */
export function pagesOf(hosts: string[]) {
  const hook = { type: "command", command: process.execPath, args: ["-e", ALLOW_LISTED_HOST, "--", ...hosts] };
  return { ask: ["WebFetch"], answers: hosts.length ? [{ matcher: "WebFetch", hooks: [hook] }] : [] };
}

const edit = z.object({ old_string: z.string(), new_string: z.string(), replace_all: z.boolean().optional() });
const refusal = z.object({
  tool_name: z.string(),
  tool_use_id: z.string().optional(),
  tool_input: z.looseObject({
    file_path: z.string().optional(),
    path: z.string().optional(),
    content: z.string().optional(),
    command: z.string().optional(),
  }),
});
const resultEvent = z.object({
  type: z.literal("result"),
  permission_denials: z.array(refusal.nullable().catch(null)),
});

const toolResults = z.object({
  tool_result_meta: z.array(z.object({ id: z.string(), refused_by: z.string().optional() })),
});

/** The ids of the tool calls that this event says a deny rule has stopped. */
export function stoppedByRule(event: unknown): string[] {
  const results = eventOf(toolResults, event)?.tool_result_meta ?? [];
  return results.flatMap(({ id, refused_by }) => (refused_by === "rule" ? id : []));
}

/**
 * What the CLI did not let the model do: commands and edits in the worktree, and paths outside it that a grant would open.
 * Of the calls in `byRule` only edits count, which the order may lack. No grant outranks a rule.
 */
export function refusalsIn(event: unknown, cwd: string, confinement: Confinement | null, byRule: string[] = []) {
  const refused: RefusedEdit[] = [];
  const denials: Denial[] = [];
  for (const each of resultEvent.safeParse(event).data?.permission_denials ?? []) {
    const isRuledOut = byRule.includes(each?.tool_use_id ?? "");
    if (each?.tool_input.command && !isRuledOut) refused.push({ command: each.tool_input.command });
    const named = each?.tool_input.file_path ?? each?.tool_input.path;
    if (!each || named === undefined) continue;
    const file = resolve(cwd, confinement ? named.replace(/^~(?=\/|$)/, confinement.user) : named);
    const change = edit.safeParse(each.tool_input).data;
    const text = change?.new_string ?? each.tool_input.content;
    if (text !== undefined && isWithin(file, cwd)) {
      const replaces = change?.old_string ? { text: change.old_string, all: change.replace_all ?? false } : undefined;
      refused.push({ path: relative(cwd, file), text, replaces });
    } else if (confinement && !isRuledOut)
      denials.push(...denialOf(file, text === undefined ? "read" : "write", confinement));
  }
  return { refused, denials };
}
