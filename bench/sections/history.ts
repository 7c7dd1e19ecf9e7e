import { PROJECTS } from "@/lib/demo";
import { openPage, timeLoad } from "../browser";
import { chief, START } from "../chief";
import { atMost, type ResultRow, sideBySide, wholeNumber } from "../measure";
import { type Bench, runProgram, serve } from "../site";
import { addHistory, stagedDemo, YEAR } from "../year";

const PAGES = { Today: "/", "Night log": "/log" };

/** Both pages link to last night's runs. */
const A_RUN = { selector: 'main a[href^="/log/"]' };

export async function benchHistory(bench: Bench): Promise<ResultRow[]> {
  const [plain, aged] = [await stagedDemo(bench), await stagedDemo(bench)];
  addHistory(aged, YEAR);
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
      atMost(
        `${name}, ${PROJECTS.length * YEAR.copies} projects and ${wholeNumber(YEAR.runs)} runs`,
        "the demo",
        times,
        2,
      ),
    );
  }
  return rows;
}
