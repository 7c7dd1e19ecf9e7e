export interface SettingField {
  /** Its place in the config, or under its project: "dispatch.window". */
  key: string;
  label: string;
  /**
   * A list has one item to a line; names may also have commas between them. Variables are written as
   * `NAME=value` lines, and probes and services as JSON.
   */
  kind:
    | "text"
    | "command"
    | "prose"
    | "number"
    | "flag"
    | "list"
    | "names"
    | "agent"
    | "probes"
    | "variables"
    | "services";
  /** What holds while it is not set. */
  usual?: string;
  hint?: string;
  /** The feature that it belongs to, if many do without that. Its fields are folded until one is set. */
  feature?: string;
}

export interface SettingGroup {
  title: string;
  fields: SettingField[];
}

const field = (kind: SettingField["kind"], key: string, label: string, usual?: string, hint?: string) => ({
  kind,
  key,
  label,
  usual,
  hint,
});

const feature = (name: string, ...fields: SettingField[]) => fields.map((each) => ({ ...each, feature: name }));

const acpAgent = (name: string, label: string, key: string) =>
  feature(
    `settings for ${label}`,
    field("text", `agents.${name}.model`, `Model for ${label}`, undefined, "In place of the one in its own settings."),
    field(
      "names",
      `agents.${name}.passEnv`,
      `Your variables that ${label} gets`,
      undefined,
      `Such as ${key}, in place of its browser login. Its commands can read them.`,
    ),
    field(
      "list",
      `agents.${name}.command`,
      `Command for ${label}`,
      undefined,
      "One word to a line, if it is not the usual one.",
    ),
    field("names", `agents.${name}.network`, `More hosts that ${label} may reach`),
  );

export const GENERAL_GROUPS: SettingGroup[] = [
  {
    title: "Folders",
    fields: [
      field(
        "list",
        "roots",
        "Folders with your repos",
        undefined,
        "One to a line. Each git repo in them is a project.",
      ),
    ],
  },
  {
    title: "The night",
    fields: [
      field("text", "dispatch.window", "Window", "22:00-07:00", "When approved orders start, or: always."),
      field("text", "dispatch.schedule", "Schedule", "*/5 * * * *", "A cron line for the cycles."),
      field("number", "dispatch.approvalDays", "Days until an unused approval expires", "7"),
      field("number", "dispatch.perCycle", "Orders started per cycle", "3"),
      field("number", "dispatch.concurrency", "Orders running at once", "3"),
      field("number", "dispatch.perProject", "Of these, in one project", "1"),
      field("text", "dispatch.settle", "Wait after your edits before landing", "5m"),
    ],
  },
  {
    title: "Limits",
    fields: [
      field("number", "budget.perOrder", "Dollars per order", "10"),
      field("number", "budget.perDay", "Dollars in any 24 hours", "100"),
      field("number", "budget.quotaReserve", "Share of a subscription left for you", "0.1"),
      field(
        "flag",
        "budget.overage",
        "Spend a subscription's paid extra usage",
        "false",
        "It counts against the dollars in any 24 hours. The share left for you still stops work first, unless it is 0.",
      ),
      field("text", "dispatch.timeout", "Time for one call or command", "30m"),
      field("text", "dispatch.deadline", "Time for a whole order", "2h"),
      field("text", "dispatch.silence", "Silence before an agent is stopped", "10m"),
      field("number", "dispatch.rounds", "Failed rounds before you are asked", "3"),
      field("text", "undoWithin", "Time to undo an answer or a start", "8s"),
    ],
  },
  {
    title: "Agents",
    fields: [
      field("agent", "builder", "Builder", "claude"),
      field("agent", "reviewer", "Reviewer", "claude", "A model from another vendor finds different faults."),
      ...feature(
        "MCP servers",
        field(
          "names",
          "agents.claude.mcp",
          "MCP servers for Claude Code",
          undefined,
          "Names of your own servers, one to a line. The builder gets them, and they run with your rights.",
        ),
        field("names", "agents.codex.mcp", "MCP servers for Codex"),
        field("names", "agents.opencode.mcp", "MCP servers for OpenCode"),
      ),
      ...acpAgent("cursor", "Cursor", "CURSOR_API_KEY"),
      ...acpAgent("gemini", "Gemini CLI", "GEMINI_API_KEY"),
    ],
  },
  {
    title: "Phone",
    fields: [
      field(
        "text",
        "publicUrl",
        "Public address",
        undefined,
        "An https address that forwards to Chief, such as your Tailscale name. Then pair a phone under Devices.",
      ),
    ],
  },
];

export const PROJECT_GROUPS: SettingGroup[] = [
  {
    title: "Building",
    fields: [
      field("command", "setup", "Setup command", undefined, "Makes a fresh checkout ready. It runs with your rights."),
      field("command", "check", "Check command", undefined, "Must pass before anything lands. Or: none."),
      ...feature(
        "commit message check",
        field(
          "command",
          "commitCheck",
          "Commit message check",
          undefined,
          "Gets each message on stdin. Exit 0 passes.",
        ),
      ),
      ...feature(
        "show me first",
        field("flag", "confirm", "Show me every change before it lands", "false", "Each order waits at gate two."),
      ),
      ...feature(
        "weight",
        field(
          "text",
          "weight",
          "Weight in the queue",
          "normal",
          "high or low within each prio. At rest, its orders rank last and none starts by itself.",
        ),
      ),
      field(
        "number",
        "perProject",
        "Orders running at once",
        "as in the general settings",
        "Their checks must be able to run side by side.",
      ),
      field("text", "path", "Folder", "found under your folders"),
      field("text", "branch", "Main branch", "detected automatically"),
      field("agent", "builder", "Builder", "as in the general settings"),
      field("agent", "reviewer", "Reviewer", "as in the general settings"),
      field("text", "status", "Status file", "detected automatically"),
      field(
        "list",
        "copy",
        "Ignored files to copy in",
        undefined,
        "Paths or globs, one to a line. They are never committed.",
      ),
      ...feature(
        "variables",
        field("variables", "env", "Variables", undefined, "NAME=value, one to a line, for setup, builder and check."),
      ),
      ...feature(
        "services",
        field(
          "services",
          "services",
          "Services",
          undefined,
          "Started anew in the sandbox for each build and check, with their port as $PORT. Keep their data in $TMPDIR.",
        ),
      ),
      ...feature(
        "more test files",
        field(
          "list",
          "tests",
          "More test files",
          undefined,
          "Globs, one to a line, for tests with unusual names. A leading ! marks what is no test.",
        ),
      ),
      field(
        "prose",
        "briefing",
        "Briefing",
        undefined,
        "What builder and reviewer should know, beside CLAUDE.md or AGENTS.md.",
      ),
    ],
  },
  {
    title: "Preview",
    fields: [
      ...feature(
        "preview",
        field(
          "command",
          "preview.run",
          "Preview command",
          undefined,
          "Starts the app on $PORT, in the sandbox, for pictures and for “Try it”.",
        ),
        field("names", "preview.paths", "Pages to take pictures of", undefined, "One path to a line. Without any: /"),
        field("text", "preview.timeout", "Time for a page to load", "1m"),
        field("text", "preview.tryFor", "“Try it” ends after", "30m"),
        field("text", "preview.browser", "Browser", "any Chrome or Chromium that is found"),
      ),
    ],
  },
  {
    title: "Shipping",
    fields: [
      field(
        "text",
        "land",
        "How work lands",
        "merge",
        "merge: on your main. pr: by a pull request, which Chief pushes and merges.",
      ),
      field("command", "deploy", "Deploy command", undefined, "Once it is set, Chief deploys without asking."),
      field("command", "rollback", "Rollback command", undefined, "Runs in a checkout of the last good commit."),
      field("flag", "push", "Push main after landing", "false", "On many hosts that is the deploy."),
      field("list", "deployCopy", "Ignored files only the deploy gets"),
      field("text", "acceptWithin", "Time for the probes to pass", "2m"),
      field(
        "probes",
        "accept",
        "Probes",
        undefined,
        "Checked after each deploy. With {commit} in one, Chief can prove what is live.",
      ),
      field("text", "watch", "Watch after a release for", "30m", "Production that breaks in this time is a question."),
    ],
  },
  {
    title: "Forge",
    fields: [
      field("text", "forge.issues", "Label of issues for the Inbox", undefined, "Without one, no issues are read."),
      field("text", "forge.type", "Kind of forge", "found from origin", "github or gitea"),
      field("text", "forge.url", "Address of the forge", "found from origin"),
      field("text", "forge.repo", "Repo on the forge", "found from origin", "The owner and the name, such as me/shop."),
      field("command", "forge.tokenCommand", "Command that prints the forge's token", "gh auth token, for GitHub"),
      field("text", "forge.tokenEnv", "Or the variable that holds it"),
    ],
  },
  {
    title: "Sandbox and protection",
    fields: [
      field("list", "protect", "Protected files", undefined, "Globs. A change to one needs your approval."),
      field("names", "network", "Hosts that sandboxed work may reach"),
      ...feature(
        "documentation hosts",
        field(
          "names",
          "docs",
          "Documentation that agents may read",
          undefined,
          "Hosts, one to a line, such as nextjs.org.",
        ),
      ),
      field("list", "allowRead", "Paths it may read"),
      field("list", "allowWrite", "Paths it may write"),
      field("flag", "sandbox", "Run the check in the sandbox", "true"),
    ],
  },
];
