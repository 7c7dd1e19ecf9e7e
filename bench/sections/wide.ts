import { chief, START } from "../chief";
import { atMost, type ResultRow, sideBySide, wholeNumber } from "../measure";
import { type Bench, runProgram, serve } from "../site";
import { cliTrials, servedCliTrials } from "../wide/cli";
import { type WideHome, wideHome } from "../wide/home";
import { apiOf, httpTrials } from "../wide/http";
import { mcpTrials } from "../wide/mcp";
import { pageTrials } from "../wide/pages";
import type { Trials } from "../wide/trials";
import { stagedDemo } from "../year";

const SCALE = 10;
/** Few, to keep the section to minutes. */
const REPS = { CLI: 1, Page: 1, MCP: 3, HTTP: 3 };
const SHOWN = 6;

interface Timing {
  what: string;
  large: number;
  usual: number;
}

const growth = ({ large, usual }: Timing) => large / usual;

/** Each feature through each interface, at the usual size and at ten times that. Every figure goes to stderr. */
export async function benchWide(bench: Bench): Promise<ResultRow[]> {
  const demo = await stagedDemo(bench);
  // So that no order runs beside a trial.
  runProgram(demo, chief("dispatch", "--drain"));
  const [largeHome, usualHome] = [wideHome(bench, demo, SCALE), wideHome(bench, demo, 1)];
  const timings: Timing[] = [];
  const compare = async (through: keyof typeof REPS, ofLarge: Trials, ofUsual: Trials) => {
    for (const [name, trial] of Object.entries(ofLarge)) {
      const [large, usual] = await sideBySide(Math.min(bench.reps, REPS[through]), trial, ofUsual[name] ?? trial);
      console.error(`  ${through}: ${name}: ${wholeNumber(usual)} ms, then ${wholeNumber(large)} ms`);
      timings.push({ what: `${through}: ${name}`, large, usual });
    }
  };

  // Before the servers start, whose dispatcher would do a part of a command's work.
  await compare("CLI", cliTrials(largeHome), cliTrials(usualHome));
  await compare("MCP", await mcpTrials(bench, largeHome), await mcpTrials(bench, usualHome));
  const [large, usual] = [await served(bench, largeHome), await served(bench, usualHome)];
  await compare("CLI", servedCliTrials(largeHome), servedCliTrials(usualHome));
  await compare("Page", large.pages, usual.pages);
  await compare("HTTP", large.routes, usual.routes);

  const top = (by: (timing: Timing) => number) => timings.toSorted((a, b) => by(b) - by(a)).slice(0, SHOWN);
  const row = (rank: string) => (timing: Timing) =>
    atMost(`${rank}, ${timing.what}`, "the usual size", [timing.large, timing.usual], SCALE);
  return [...top((timing) => timing.large).map(row("Slowest")), ...top(growth).map(row("Steepest"))];
}

async function served(bench: Bench, home: WideHome) {
  const server = await serve(bench, home.site, START);
  const api = apiOf(home, server);
  return { pages: await pageTrials(bench, home, server, api), routes: httpTrials(home, api) };
}
