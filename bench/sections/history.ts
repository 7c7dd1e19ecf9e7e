import { demoEnv } from "@/lib/demo/place";
import { PROJECTS } from "@/lib/demo/projects";
import { openPage, timeLoad } from "../browser";
import { chief } from "../chief";
import { atMost, type Row, sideBySide, whole } from "../measure";
import { type Bench, makeSite, run, serve } from "../site";
import { addYear, COPIES, RUNS } from "../year";

const PAGES = { Today: "/", "Night log": "/log" };

/** Both pages link to last night's runs. */
const A_RUN = { selector: 'main a[href^="/log/"]' };

export async function history(bench: Bench): Promise<Row[]> {
  const site = makeSite(bench);
  const demo = await serve(bench, site, chief("demo", "--no-open"));
  const grown = await serve(bench, site, chief("demo", "--no-open"));
  const dir = /when it ends: (.+)/.exec(grown.output)?.[1];
  if (!dir) throw new Error(`The demo did not name its folder:\n${grown.output}`);
  const home = { dir, env: demoEnv(dir, site.env) };
  addYear(home);
  // The first cycle has the whole year to reconcile and write to the ledger.
  run(home, chief("dispatch"));

  const [large, small] = [await openPage(bench, grown.link), await openPage(bench, demo.link)];
  const rows: Row[] = [];
  for (const [name, path] of Object.entries(PAGES)) {
    const times = await sideBySide(
      bench.reps,
      () => timeLoad(large, new URL(path, grown.link), A_RUN),
      () => timeLoad(small, new URL(path, demo.link), A_RUN),
    );
    rows.push(atMost(`${name}, ${PROJECTS.length * COPIES} projects and ${whole(RUNS)} runs`, "the demo", times, 2));
  }
  return rows;
}
