import { isNotNull, sql } from "drizzle-orm";
import { prepareDatabase, steps } from "@/db";
import { type Attendance, dispatchNow } from "@/lib/dispatch";
import { type Env, openHome } from "@/lib/home";
import { recordDeploy } from "@/lib/release";
import { DAY } from "@/lib/text";
import { openPast } from "./clock";
import { writeSettings } from "./place";
import { PROJECTS } from "./projects/index";
import { makeRepo } from "./repos";
import { storyOf } from "./story";

/** Fills an empty folder with the projects, and plays the nights up to `now` through the dispatcher. */
export async function stageDemo(folder: string, env: Env, now: number, attendance: Attendance): Promise<void> {
  writeSettings(folder);
  prepareDatabase(openHome(env));
  const { chief, skipTo } = openPast(env);
  try {
    attendance.warn(`Making ${PROJECTS.length} git repos`);
    for (const project of PROJECTS) {
      const at = now - project.daysIdle * DAY;
      const commit = await makeRepo(folder, env, project, at);
      // Where no probe names the live commit, Chief has asked for it once, long ago.
      if (project.probe === "only-exists")
        recordDeploy(
          { ...chief, now: () => at },
          { project: project.name, kind: "declared", commit, phase: "accepted" },
        );
    }
    for (const scene of storyOf(chief, folder, now)) {
      skipTo(scene.at);
      if ("act" in scene) await scene.act();
      else {
        attendance.warn(`${scene.cycle}: running the approved orders`);
        await dispatchNow(chief, "drain", attendance);
      }
    }
    // Working time is taken by a stopwatch, which the made-up clock does not move.
    const workedMs = sql`${steps.endedAt} - ${steps.startedAt}`;
    chief.db.update(steps).set({ workedMs }).where(isNotNull(steps.endedAt)).run();
  } finally {
    chief.sqlite.close();
  }
}
