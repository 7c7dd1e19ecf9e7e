import { demoEnv, PROJECTS, seedDemo } from "@/lib/demo";
import { openPage, timeLoad } from "../browser";
import { chief, START } from "../chief";
import { atMost, type ResultRow, sideBySide, wholeNumber } from "../measure";
import { type Bench, type BenchHome, makeBenchHome, runProgram, serve } from "../site";
import { addYear, COPIES, RUNS } from "../year";

const PAGES = { Today: "/", "Night log": "/log" };

/** Both pages link to last night's runs. */
const A_RUN = { selector: 'main a[href^="/log/"]' };

export async function benchHistory(bench: Bench): Promise<ResultRow[]> {
  const [plain, aged] = [await stagedDemo(bench), await stagedDemo(bench)];
  addYear(aged);
  // The first cycle has the whole year to reconcile and write to the ledger.
  runProgram(aged, chief("dispatch"));
  const [demo, grown] = [await serve(bench, plain, START), await serve(bench, aged, START)];

  const [large, small] = [await openPage(bench, grown.link), await openPage(bench, demo.link)];
  const rows: ResultRow[] = [];
  for (const [name, path] of Object.entries(PAGES)) {
    const times = await sideBySide(
      bench.reps,
      () => timeLoad(large, new URL(path, grown.link), A_RUN),
      () => timeLoad(small, new URL(path, demo.link), A_RUN),
    );
    rows.push(
      atMost(`${name}, ${PROJECTS.length * COPIES} projects and ${wholeNumber(RUNS)} runs`, "the demo", times, 2),
    );
  }
  return rows;
}

async function stagedDemo(bench: Bench): Promise<BenchHome> {
  const { dir, env } = makeBenchHome(bench);
  const site = { dir, env: demoEnv(dir, env) };
  // The migrations lie beside the CLI's bundle and not beside this one, so the CLI makes the database.
  runProgram(site, chief("list"));
  await seedDemo(dir, site.env, Date.now(), { signal: bench.signal, warn: () => {} });
  return site;
}
