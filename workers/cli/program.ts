import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { ARTS, ORDER_FLOWS, PRIOS, WEIGHTS } from "@/lib/types";
import manifest from "@/package.json";
import { refuseInsideAgent } from "./owner-only";

// Each command's code is loaded when it runs, which keeps the others' start-up time out of it.
const queue = () => import("./queue");
const triage = () => import("./triage");
const questions = () => import("./questions");
const dispatch = () => import("./dispatch");
const control = () => import("./control");

function oneOf(flag: string, description: string, values: readonly string[]): Option {
  return new Option(flag, `${description}: ${values.join(", ")}`).argParser((typed) => {
    const value = typed.trim().toLowerCase();
    if (!values.includes(value)) throw new InvalidArgumentError(`Choose one of ${values.join(", ")}.`);
    return value;
  });
}

const wholeNumber = (most: number) => (typed: string) => {
  if (!/^\d+$/.test(typed) || Number(typed) > most)
    throw new InvalidArgumentError(`Give a whole number up to ${most}.`);
  return Number(typed);
};

export const program = new Command("chief")
  .description("A chief of staff for your projects: one queue by day, coding agents by night.")
  .version(manifest.version)
  .showSuggestionAfterError()
  .exitOverride()
  .addHelpText(
    "after",
    `
Commands marked † are the owner's, and refuse to run inside an agent.

Examples:
  chief start                                   open the dashboard
  chief import orders.md --project shop         read orders from a file
  chief approve shop/update-mcp-server          let one run tonight
  chief dispatch --drain                        or run it now
  chief needs                                   see what Chief asks you`,
  );

function command(usage: string, summary: string, example?: string): Command {
  const made = program.command(usage).description(summary);
  return example ? made.addHelpText("after", `\nExample:\n  chief ${example}`) : made;
}

function owners(usage: string, summary: string, example?: string): Command {
  const made = command(usage, `† ${summary}`, example);
  return made.hook("preAction", () => refuseInsideAgent(made.name()));
}

/** `add` is left out to stay quick, and the commands that dispatch run all the sync tasks. */
const CHANGE_ORDERS = ["import", "set", "approve", "hold", "drop", "reopen", "stop", "answer", "refine", "restore"];
program.hook("postAction", async (_, ran) => {
  if (CHANGE_ORDERS.includes(ran.name()) && ran.args.length > 0) await (await import("./ledger")).updateLedger();
});

const each = (value: string, all: string[] = []) => [...all, value];
const allProjects = () => new Option("--all-projects", "one order in each project, as a group").conflicts("project");
const itsGroup = () => new Option("--group", "also the open orders of its group that read the same");
const json = () => new Option("--json", "print JSON");

program.commandsGroup("Run Chief:");
command("start", "Run the dashboard and the dispatcher", "start --port 4800 --no-open")
  .option("--port <n>", "listen on this port", wholeNumber(65535))
  .option("--no-open", "do not open a browser")
  .action(async (options) => (await import("./start")).start(options));
command("demo", "Try Chief on ten made-up projects; it touches nothing of yours", "demo --no-open")
  .option("--port <n>", "listen on this port (default: a free one)", wholeNumber(65535))
  .option("--no-open", "do not open a browser")
  .action(async (options) => (await import("./demo")).demo(options));
owners("open", "Sign a browser in").action(async () => (await control()).openDashboard());
owners("pair", "Show the code that signs a phone in", "pair --revoke 2")
  .option("--list", "list the paired devices")
  .addOption(new Option("--revoke <id>", "sign a device out").argParser(wholeNumber(1e9)).conflicts(["list", "json"]))
  .addOption(json())
  .action(async (options) => (await import("./pair")).pair(options));
command("dispatch", "Run one cycle now, whatever the hour, and wait for it", "dispatch --drain")
  .option("--drain", "repeat until every order is done, needs you or must wait")
  .action(async (options) => (await dispatch()).dispatch(options));
command("pause", "Let nothing start, land or deploy").action(async () => (await control()).pause(true));
owners("resume", "End a pause").action(async () => (await control()).pause(false));

program.commandsGroup("Look:");
command("projects", "Scan and list the projects", "projects --json")
  .addOption(json())
  .action(async (options) => (await import("./projects")).projects(options));
command("list", "List the ranked queue", "list --project shop --json")
  .option("--all", "add done and dropped orders")
  .option("--project <name>", "only this project's")
  .addOption(json())
  .action(async (options) => (await queue()).list(options));
command("show <id>", "Show one order with its evidence and history", "show shop/update-mcp-server")
  .addOption(json())
  .action(async (id, options) => (await queue()).show(id, options));
command("needs", "List the open questions", "needs --json")
  .addOption(json())
  .action(async (options) => (await questions()).needs(options));
command("sweep", "List the orders that you may want to drop, and why", "sweep --json")
  .addOption(json())
  .action(async (options) => (await queue()).sweep(options));
command("log", "List the latest runs", "log --limit 10")
  .option("--limit <n>", "how many", wholeNumber(30_000), 200)
  .option("--night [date]", "the record of one night with its totals; default: the latest")
  .addOption(json())
  .action(async (options) => (await import("./log")).log(options));

program.commandsGroup("Add and triage:");
command("add <title>", "Propose an order; it arrives as dialog", 'add "Raise the upload limit" --project shop')
  .option("--project <name>", "default: the repo that you are in; several make a group", each)
  .addOption(allProjects())
  .option("--body <text>", "what is to be done")
  .addOption(oneOf("--prio <prio>", "its prio", PRIOS))
  .addOption(oneOf("--art <art>", "only a suggestion", ARTS))
  .option("--confirm", "have it wait at gate two before it lands")
  .option("--attach <file>", "a screenshot, a log or a document for its agents", each)
  .addOption(oneOf("--flow <flow>", "how it is carried out", ORDER_FLOWS))
  .option("--after <ids>", "orders that must be done first")
  .option("--not-before <day>", "YYYY-MM-DD")
  .option("--every <schedule>", "day, a weekday, week, month or a cron line")
  .addOption(json())
  .action(async (title, options) => (await import("./add")).add(title, options));
const importing = owners(
  "import <file>",
  "Read ORDER blocks or a to-do list; approves nothing",
  "import TODO.md --project shop",
)
  .option("--project <name>", "the project that the orders are for; several make groups", each)
  .addOption(allProjects())
  .option("--dry-run", "say what would be imported and passed over, and save nothing")
  .option("--guesses", "also import the lines that may be no tasks, or may repeat a closed order")
  .addOption(json())
  .action(async (file, options): Promise<void> => {
    if (!options.project && !options.allProjects)
      importing.error("error: required option '--project <name>' not specified");
    (await import("./import")).importFile(file, options);
  });
const set = owners("set <id>", "Edit an order", "set shop/fix-banner --art autonomous --field deploy=no")
  .addOption(oneOf("--art <art>", "how it runs", ARTS))
  .addOption(oneOf("--prio <prio>", "its prio", PRIOS))
  .option("--title <text>", "its title")
  .option("--body <text>", "its text")
  .option("--field <name=value>", "any other field; an empty value removes it", each)
  .option("--attach <file>", "add a file, or replace the one of that name", each)
  .option("--detach <name>", "remove an attachment", each)
  .addOption(itsGroup())
  .action(async (id, options): Promise<void> => {
    if (Object.keys(options).every((name) => name === "group"))
      set.error("error: say what to change: --art, --prio, --title, --body, --field, --attach or --detach");
    (await triage()).set(id, options);
  });
owners("approve <ids...>", "Let autonomous orders run", "approve shop/fix-banner blog/new-feed")
  .addOption(itsGroup())
  .action(async (ids, options) => (await triage()).mark("approve", ids, options));
owners("hold <ids...>", "Keep orders from running, and stop their runs", "hold shop/fix-banner --until 2030-03-01")
  .option("--until <day>", "YYYY-MM-DD; it then needs your approval again")
  .addOption(itsGroup())
  .action(async (ids, options) => (await triage()).mark("hold", ids, options));
owners("drop <ids...>", "Take orders off the queue", "drop shop/fix-banner blog/new-feed")
  .addOption(itsGroup())
  .action(async (ids, options) => (await triage()).mark("drop", ids, options));
owners(
  "refine <ids...>",
  "Have an agent propose small orders in the place of a vague or large one",
  "refine shop/new-checkout",
)
  .option("--tonight", "only mark them, to be refined overnight")
  .action(async (ids, { tonight }) =>
    tonight ? (await triage()).mark("refine", ids) : (await dispatch()).refine(ids),
  );
owners("weigh", "Move all of a project's orders up or down, or put it to rest", "weigh blog rest")
  .argument("<project>")
  .addArgument(new Argument("<weight>").choices(WEIGHTS))
  .action(async (project, weight) => (await triage()).weigh(project, weight));
owners("reopen <ids...>", 'Take back an approval, a hold, a drop or "It is in main"', "reopen shop/fix-banner").action(
  async (ids) => (await import("./reopen")).reopen(ids),
);

program.commandsGroup("Work with a run:");
owners(
  "answer <question> [option]",
  "Answer with an option's key, or with text where the question asks for words",
  'answer 12 retry --text "Use the cookie"',
)
  .option("--text <words>", "your answer, or a note with the option")
  .addOption(oneOf("--dependents <go|hold>", "for a decision, what the orders that wait on it do", ["go", "hold"]))
  .option("--follow-up <title>", "for a decision, add an order that carries it out")
  .option("--message <text>", "at gate two, the commit message")
  .option("--discard-drafts", "at a gate, discard the comments, note and words that you have not sent")
  .action(async (id, option, options, answer: Command) => {
    if (option === undefined && options.text === undefined) answer.error("error: give an option's key, or --text");
    await (await questions()).answer(id, option, options);
  });
owners("run <id>", "Start a dialog or approved order now, and wait until it stops", "run shop/new-checkout --plan")
  .option("--plan", "start with a plan")
  .action(async (id, options) => (await dispatch()).run(id, options));
owners("work <id>", "Open your own agent in the order's worktree", "work shop/new-checkout")
  .option("--no-agent", "only make the worktree and print its path")
  .action(async (id, options) => (await import("./work")).work(id, options));
owners(
  "submit <id>",
  "Hand your work in that worktree to check, review and landing",
  "submit shop/new-checkout",
).action(async (id) => (await import("./work")).submit(id));
owners(
  "note <id> <text>",
  "Send a note to a running order",
  'note shop/new-checkout "Keep the old URL working"',
).action(async (id, text) => (await dispatch()).note(id, text));
owners("stop <id>", "Stop one run and hold its order; its work is kept", "stop shop/new-checkout").action(async (id) =>
  (await triage()).mark("hold", [id]),
);
owners("revert <id>", "Revert a landed order, with the same check and review", "revert shop/fix-banner")
  .option("--run <n>", "of a standing order, that turn; default: the latest that landed", wholeNumber(1e9))
  .action(async (id, options) => (await dispatch()).revert(id, options.run));

program.commandsGroup("Set up and repair:");
owners("connect", "Give an agent Chief's MCP server, and keep it out of Chief's files", "connect claude --dry-run")
  .addArgument(new Argument("<agent>").choices(["claude"]))
  .option("--dry-run", "only show what would change")
  .option("--undo", "take it back")
  .action(async (_, options) => (await import("./connect")).connectClaude(options));
command("mcp", "Serve MCP on stdio: propose an order, read the queue, read an order").action(async () => {
  await import("../mcp");
});
owners("notify-test", "Send a test message on every channel", "notify-test --json")
  .addOption(json())
  .action(async (options) => (await import("./notify")).testChannels(options));
command("doctor", "Check all that a night needs, and say how to fix each fault", "doctor --rehearse shop")
  .option("--rehearse [project]", "also run a throwaway order; lands and pushes nothing")
  .addOption(json())
  .action(async (options) => (await import("./doctor")).doctor(options));
const service = command("service", "Keep Chief running through launchd or systemd", "service install");
for (const [action, summary] of [
  ["install", "† Start Chief now and at every login"],
  ["uninstall", "† Stop it and remove the service"],
  ["status", "Say whether it runs"],
] as const) {
  service
    .command(action)
    .description(summary)
    .addOption(json())
    .action(async (options) => {
      if (action !== "status") refuseInsideAgent(`service ${action}`);
      await (await import("./service")).serviceCommand(action, options.json === true);
    });
}
owners("restore [backup]", "List the backups, or go back to one", "restore latest")
  .addOption(json())
  .action(async (name, options) => (await control()).restore(name, options));
