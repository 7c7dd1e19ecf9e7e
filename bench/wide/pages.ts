import { openPage, paintedAt } from "../browser";
import type { Bench, Server } from "../site";
import type { WideHome } from "./home";
import { type Api, changeSomething } from "./http";
import type { Trials } from "./trials";

export async function pageTrials(bench: Bench, home: WideHome, { link }: Server, api: Api): Promise<Trials> {
  const page = await openPage(bench, link);
  const load = (path: string) => async (round: number) => {
    await changeSomething(home, api, round);
    await page.goto(new URL(path, link).href, { waitUntil: "commit" });
    const time = await paintedAt(page, { selector: "main h1" });
    // An open page would fetch its view again at each change that another trial makes.
    await page.goto("about:blank");
    return time;
  };
  return {
    Today: load("/"),
    Queue: load("/queue"),
    Projects: load("/projects"),
    Inbox: load("/inbox"),
    "Night log": load("/log"),
    "A run": load(`/log/${home.landed.id}`),
    "A release": load(`/log/release/${home.release}`),
    Settings: load("/settings"),
    "Set-up": load("/settings/start"),
  };
}
