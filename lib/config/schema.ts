import * as z from "zod";
import { ACP_COMMANDS } from "./acp";
import { forgeSchema } from "./forge";
import { mailSchema } from "./login";
import { notifySchema } from "./notify";
import { ROLES } from "./roles";
import { duration, envMap, flag, httpsOrigin, httpUrl, limit, oneOrMany, spanOr, text } from "./values";

const whole = z.int("expected a whole number").min(1, "expected 1 or more");
const dollars = z.number("expected an amount in USD, such as 10").positive("expected an amount above zero");

/** YAML reads the shell commands `true` and `false` as switches. */
const command = z.preprocess((value) => (typeof value === "boolean" ? String(value) : value), text);
/** A command that can be left out. `deploy: true` says nothing about how, so it is refused. */
const optionalCommand = z
  .preprocess((value) => (value === false || /^(none|no)$/i.test(String(value)) ? undefined : value), text.optional())
  .optional();

const insideRepo = text.refine(
  (path) => !/^[/~]/.test(path) && !path.split("/").includes(".."),
  "expected a path inside the repo",
);

/** People paste a site's address. One with a path would promise a limit that nothing keeps. */
const host = text
  .transform((value) => value.toLowerCase().replace(/^https?:\/\/|\/$/g, ""))
  .refine(
    (value) => /^((\*\.)?[\w-]+(\.[\w-]+)+|localhost)(:\d+)?$/.test(value),
    "expected a host without a path, such as nextjs.org or *.python.org",
  );

const probe = z
  .strictObject({
    url: httpUrl.optional(),
    file: text.optional(),
    command: text.optional(),
    deployment: text.optional(),
    status: z.int().min(100).max(599).optional(),
    contains: z.union([text, z.number().transform(String)], 'expected text in quotes, such as "{commit}"').optional(),
  })
  .refine(
    ({ url, file, command, deployment }) => [url, file, command, deployment].filter(Boolean).length === 1,
    "expected either url, file, command or deployment",
  )
  .refine((value) => value.status === undefined || value.url !== undefined, "status goes with url")
  .refine((value) => value.contains === undefined || value.deployment === undefined, "a deployment takes no contains");

/** Chief or the sandbox sets these for each job, so a project's value could not hold. */
const SET_BY_CHIEF =
  /^(PATH|HOME|TMPDIR|PWD|(HTTPS?|ALL|NO)_PROXY|(https?|all|no)_proxy|CHIEF_.*|GIT_CONFIG_(COUNT|KEY_.*|VALUE_.*))$/;

const projectEnv = z
  .record(
    z
      .string()
      .regex(/^[A-Za-z_]\w*$/, "a variable's name has letters, digits and _ only, and starts with no digit")
      .refine(
        (name) => !SET_BY_CHIEF.test(name),
        "Chief sets this variable itself. Set it in the command that needs it",
      ),
    z
      .union([z.string(), z.number(), z.boolean()], 'expected text, or "" for an empty value')
      .transform(String)
      .refine((value) => !value.includes("\0"), "a value cannot hold a null character"),
  )
  .default({});

const A_PORT = "expected the port that it listens on, from 1 to 65535";
const service = z.strictObject({
  run: z.string("expected the command that starts it").pipe(text),
  port: z.int(A_PORT).min(1, A_PORT).max(65535, A_PORT),
});
const services = oneOrMany(service).refine(
  (all) => new Set(all.map(({ port }) => port)).size === all.length,
  "two services have the same port",
);

const PREVIEW_COMMAND =
  "expected the command that starts the app on $PORT. For no preview, remove its other settings too";
const preview = z.strictObject(
  {
    run: z.string(PREVIEW_COMMAND).pipe(text),
    paths: oneOrMany(text.regex(/^\/[^\p{Cc}]*$/u, "expected a path that starts with /, such as /checkout"))
      .refine((paths) => paths.length <= 20, "expected at most 20 paths")
      .transform((paths) => (paths.length ? paths : ["/"])),
    /** For one page to load. */
    timeout: limit.prefault("1m"),
    tryFor: limit.prefault("30m"),
    browser: text.optional(),
  },
  'expected run and paths, such as { run: "npm run dev -- --port $PORT", paths: [/] }',
);
/** A form whose fields have been emptied leaves `preview: {}`. */
const optionalPreview = z.preprocess(
  (value) => (JSON.stringify(value) === "{}" ? undefined : value),
  preview.optional(),
);

const agent = z
  .strictObject({
    type: z.enum(["claude", "codex", "opencode", "acp", "command"]),
    command: oneOrMany(z.union([z.string(), z.number().transform(String)])),
    bin: text.optional(),
    model: text.optional(),
    effort: text.optional(),
    /** Names of the owner's MCP servers that the builder gets. */
    mcp: oneOrMany(text),
    env: envMap,
    passEnv: oneOrMany(text),
    sandbox: flag.default(true),
    /** Hosts that the agent's own process may reach where Chief confines the whole process. */
    network: oneOrMany(text),
    allowRead: oneOrMany(text),
  })
  .refine((value) => value.type !== "command" || value.command.length > 0 || value.bin !== undefined, {
    message: "a command agent needs command, such as [node, /path/to/agent.js]",
  })
  .refine((value) => value.type !== "acp" || value.command.length > 0 || value.bin !== undefined, {
    message: "an acp agent needs command, such as [agent, acp]",
  });

const BUILT_IN = new Map<string, { type: string; command?: string[] }>([
  ...["claude", "codex", "opencode"].map((type) => [type, { type }] as const),
  ...Object.entries(ACP_COMMANDS).map(([name, command]) => [name, { type: "acp", command }] as const),
]);

/** An agent with a built-in name need not say again what it is. One that has another type takes nothing from the name. */
function withBuiltInTypes(agents: unknown): unknown {
  if (typeof agents !== "object" || agents === null || Array.isArray(agents)) return agents;
  const typed = Object.entries(agents).map(([name, entry]) => {
    const usual = BUILT_IN.get(name);
    const isThat = usual && typeof entry === "object" && (entry?.type ?? usual.type) === usual.type;
    return [name, isThat ? { ...usual, ...entry } : entry];
  });
  return Object.fromEntries(typed);
}

const roles = z.partialRecord(z.enum(ROLES), text).default({});

export const projectSchema = z.strictObject({
  path: text.optional(),
  /** Leaves a repo under `roots` out. */
  ignore: flag.default(false),
  weight: z.enum(["high", "normal", "low", "rest"], "expected high, normal, low or rest").default("normal"),
  perProject: whole.optional(),
  branch: text.optional(),
  status: text.optional(),
  setup: command.optional(),
  copy: oneOrMany(insideRepo),
  env: projectEnv,
  services,
  check: command.transform((value) => (value.toLowerCase() === "none" ? "none" : value)).optional(),
  commitCheck: optionalCommand,
  confirm: flag.default(false),
  preview: optionalPreview.optional(),
  briefing: z.string().optional(),
  protect: oneOrMany(text),
  tests: oneOrMany(text),
  network: oneOrMany(text),
  docs: oneOrMany(host),
  allowRead: oneOrMany(text),
  allowWrite: oneOrMany(text),
  sandbox: flag.default(true),
  builder: text.optional(),
  reviewer: text.optional(),
  roles,
  land: z.enum(["merge", "pr"], "expected merge or pr").default("merge"),
  forge: forgeSchema.optional(),
  push: flag.default(false),
  deploy: optionalCommand,
  deployCopy: oneOrMany(insideRepo),
  rollback: optionalCommand,
  acceptWithin: duration.prefault("2m"),
  accept: oneOrMany(probe),
  watch: duration.prefault("30m"),
});

/** With probes and no deploy command, a merged pull request is the deploy, as a push is. Its release then waits for the host. */
function shipsByMerging(settings: ProjectConfig): ProjectConfig {
  const isDeploy = settings.land === "pr" && settings.deploy === undefined && settings.accept?.length > 0;
  return isDeploy ? { ...settings, push: true } : settings;
}

const projectName = z
  .string()
  .regex(/^[^/\\\p{Cc}]+$/u, "a project's name has no slash")
  .refine((name) => name !== "." && name !== "..", "not a usable name");

export const configSchema = z.strictObject({
  roots: oneOrMany(text),
  port: z.int("expected a port number").min(0).max(65535).default(4747),
  publicUrl: httpsOrigin.optional(),
  heartbeat: httpUrl.optional(),
  undoWithin: duration.prefault("8s"),
  dispatch: z
    .strictObject({
      schedule: text.default("*/5 * * * *"),
      window: spanOr("always").prefault("22:00-07:00"),
      perCycle: whole.default(3),
      concurrency: whole.default(3),
      perProject: whole.default(1),
      timeout: limit.prefault("30m"),
      deadline: limit.prefault("2h"),
      silence: limit.prefault("10m"),
      rounds: whole.default(3),
      settle: duration.prefault("5m"),
      approvalDays: z.number().positive("expected a number of days above zero").default(7),
    })
    .prefault({}),
  budget: z
    .strictObject({
      perOrder: dollars.default(10),
      perDay: dollars.default(100),
      perCall: dollars.default(3),
      quotaReserve: z.number().min(0).lt(1, "expected a share below 1, such as 0.1").default(0.1),
      overage: flag.default(false),
    })
    .prefault({}),
  builder: text.default("claude"),
  reviewer: text.default("claude"),
  roles,
  agents: z
    .preprocess(withBuiltInTypes, z.record(z.string(), agent))
    .default({})
    .transform((agents): Record<string, AgentConfig> => {
      const builtIn = [...BUILT_IN].map(([name, usual]) => [name, agent.parse(usual)]);
      return { ...Object.fromEntries(builtIn), ...agents };
    }),
  notify: notifySchema.prefault({}),
  mail: mailSchema.optional(),
  projects: z.record(projectName, projectSchema.overwrite(shipsByMerging)).default({}),
});

/** Durations are milliseconds. `loadConfig` makes every path outside a repo absolute. */
export type Config = z.infer<typeof configSchema>;
export type ProjectConfig = z.infer<typeof projectSchema>;
export type AgentConfig = z.infer<typeof agent>;
export type PreviewConfig = z.infer<typeof preview>;
export type Probe = z.infer<typeof probe>;
