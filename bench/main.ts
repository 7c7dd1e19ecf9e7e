import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, Command, InvalidArgumentError } from "commander";
import { messageOf } from "@/lib/errors";
import type { ResultRow } from "./measure";
import { report } from "./report";
import { benchChain } from "./sections/chain";
import { benchCli } from "./sections/cli";
import { benchDispatch } from "./sections/dispatch";
import { benchHistory } from "./sections/history";
import { benchIdle } from "./sections/idle";
import { benchNight } from "./sections/night";
import { benchQueue } from "./sections/queue";
import { benchRelease } from "./sections/release";
import { benchTests } from "./sections/tests";
import { benchTranscript } from "./sections/transcript";
import { benchWide } from "./sections/wide";
import type { Bench } from "./site";

const SECTIONS = {
  queue: benchQueue,
  cli: benchCli,
  dispatch: benchDispatch,
  tests: benchTests,
  release: benchRelease,
  night: benchNight,
  chain: benchChain,
  history: benchHistory,
  idle: benchIdle,
  transcript: benchTranscript,
  wide: benchWide,
};
const BY_DEFAULT = Object.keys(SECTIONS).filter((name) => name !== "wide");

function positive(typed: string): number {
  if (!/^[1-9]\d*$/.test(typed)) throw new InvalidArgumentError("Give a whole number above zero.");
  return Number(typed);
}

const command = new Command("npm run bench --")
  .description("Measures Chief beside Backlog.md, and prints the results as a Markdown table.")
  .addArgument(new Argument("[sections...]", "default: all but wide").choices(Object.keys(SECTIONS)))
  .option("--reps <n>", "timed rounds of each measure", positive, 9)
  .option("--idle-seconds <n>", "how long to idle; the default takes in one scheduled cycle", positive, 300)
  .parse();
const options = command.opts<Pick<Bench, "reps" | "idleSeconds">>();

const interrupted = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupted.abort());

async function runSection(section: (bench: Bench) => Promise<ResultRow[]>): Promise<ResultRow[]> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "chief-bench-")));
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, interrupted.signal]);
  const endings: Promise<unknown>[] = [];
  try {
    const rows = section({ ...options, folder, signal, awaitAtEnd: (ending) => endings.push(ending) });
    // A browser that is closed under a section may leave it waiting for ever.
    return await Promise.race([
      rows,
      once(interrupted.signal, "abort").then(() => Promise.reject(new Error("Stopped."))),
    ]);
  } finally {
    over.abort();
    await Promise.allSettled(endings);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

const [load = 0] = loadavg();
const rows: ResultRow[] = [];
for (const [name, section] of Object.entries(SECTIONS)) {
  if (interrupted.signal.aborted || !(command.args.length ? command.args : BY_DEFAULT).includes(name)) continue;
  console.error(`Measuring ${name}`);
  try {
    rows.push(...(await runSection(section)));
  } catch (error) {
    // A section that broke is a line of the table too, so that a copied table cannot hide it.
    console.error(messageOf(error));
    rows.push({ what: name, chief: "not measured", against: "", result: "", target: "", met: false });
    process.exitCode = 1;
  }
}
console.log(report(rows, options.reps, load));
if (interrupted.signal.aborted) process.exit(1);
