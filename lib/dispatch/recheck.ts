import { inWindow } from "@/lib/config";
import { messageOf } from "@/lib/errors";
import { getBranch } from "@/lib/git";
import { openWorkplace, SetupError, type Workplace } from "@/lib/jobs";
import { openQuestionFor, redMainCause } from "@/lib/questions";
import { loadWorld, obstacleOf, type World } from "@/lib/queue";
import { projectShips } from "@/lib/release";
import {
  askAboutRedMain,
  catchUp,
  catchUpToRelease,
  divergedCause,
  FetchFailed,
  failsOnMain,
  forgetRed,
  redMainOf,
  settingsHash,
} from "@/lib/runner";
import { releaseRuns } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { MINUTE, unreachableLine } from "@/lib/text";

/** The cause may lie outside the repo, or the check may be flaky. */
const SAME_MAIN_AGAIN = 30 * MINUTE;

/** The projects whose work waits for the owner to mend main. Each cycle looks whether they have. */
export function projectsToRecheck(world: World): string[] {
  if (world.paused || world.configProblem) return [];
  const asked = (cause: string) => world.questions.some((question) => question.cause === cause);
  return [...world.projects.values()].flatMap(({ name, problem }) =>
    !problem && (asked(divergedCause(name)) || asked(redMainCause(name)) || waitingForGreen(world, name).length)
      ? name
      : [],
  );
}

function waitingForGreen(world: World, project: string): string[] {
  if (!world.redMains[project]) return [];
  return world.queue.flatMap(({ order, terms }) => {
    const run = world.runs.get(order.id);
    const wanted = order.project === project && (run ?? order.approval);
    return wanted && obstacleOf(order, terms, world, run)?.on === "main" ? order.id : [];
  });
}

/** Returns whether work can go on again. */
export async function recheck(chief: Chief, project: string, byHand: boolean, signal: AbortSignal): Promise<boolean> {
  const place = openWorkplace(chief, project, signal);
  try {
    return [await recheckDiverged(place), await recheckRed(place, byHand)].includes(true);
  } catch (error) {
    if (signal.aborted) return false;
    throw error;
  }
}

async function recheckDiverged(place: Workplace): Promise<boolean> {
  const { chief, project } = place;
  if (!openQuestionFor(chief, divergedCause(project))) return false;
  const stillApart =
    projectShips(place.settings) &&
    (await catchUpToRelease(place).then(
      (main) => "kind" in main && main.kind === "ask",
      (error) => error instanceof FetchFailed || Promise.reject(error),
    ));
  return chief.write(() => {
    const question = stillApart ? undefined : openQuestionFor(chief, divergedCause(project));
    if (question) releaseRuns(chief, question, { summary: `${place.main}'s upstream is no longer in the way.` });
    return question !== undefined;
  });
}

async function recheckRed(place: Workplace, byHand: boolean): Promise<boolean> {
  const { chief, project, settings } = place;
  const red = redMainOf(chief, project);
  const asked = () => openQuestionFor(chief, redMainCause(project)) !== undefined;
  if (!red && !asked()) return false;
  const beingMended = (world: World) => redMainOf(chief, project)?.menders.some((id) => world.runs.has(id));
  const caughtUp = await catchUp(place);
  const { tip } = "kind" in caughtUp ? await getBranch(place.repo, place.main) : caughtUp;
  const now = chief.now();
  const due =
    byHand ||
    red?.commit !== tip ||
    red.settings !== settingsHash(place) ||
    (!asked() && !beingMended(loadWorld(chief))) ||
    (now - red.at >= SAME_MAIN_AGAIN && inWindow(place.config.dispatch.window, now));
  const command = settings.check === "none" ? undefined : settings.check;
  // If the check comes to no result, the orders find out why for themselves, and ask about that.
  const fails = !due || (command !== undefined && (await failsOnMain(place, tip, command).catch(isOutage)));
  if (place.signal.aborted) return false;
  if (!fails) forgetRed(chief, project);
  else {
    chief.write(() => {
      const world = loadWorld(chief);
      const waiting = waitingForGreen(world, project);
      if (waiting.length && (asked() || !beingMended(world))) askAboutRedMain(chief, project, waiting);
    });
  }
  return !fails;
}

function isOutage(error: unknown): boolean {
  return unreachableLine(error instanceof SetupError ? (error.result?.output ?? "") : messageOf(error)) !== undefined;
}
