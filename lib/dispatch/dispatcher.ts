import { isDeepStrictEqual } from "node:util";
import type { DispatchRequest } from "@/db";
import { carryOutDueActions } from "@/lib/actions";
import { messageOf } from "@/lib/errors";
import { askAboutObstacles, loadWorld, type World } from "@/lib/queue";
import { openReleases } from "@/lib/release";
import { recoverRelease, recoverRun, type StageCatalog } from "@/lib/runner";
import { openRuns } from "@/lib/runs";
import {
  type Chief,
  finishRequest,
  HEARTBEAT_EVERY,
  isAlive,
  isBackingOff,
  isBriefOutage,
  listOutages,
  listPendingActions,
  openRequests,
  readOutages,
  writeFact,
} from "@/lib/store";
import { OUTAGE_CAUSE } from "@/lib/types";
import { askAboutOutages } from "./ask-about-outages";
import { type Candidate, candidates, outagesInTheWay } from "./candidates";
import { beginCycle, type Cycle, drainGoesOn } from "./cycle";
import { fillSlots } from "./fill";
import { cleanUpAfterCrash } from "./lock";
import { askAboutMissedNights, expectNights } from "./missed-night";
import { recordNightEnv } from "./night-env";
import { rehearse } from "./rehearse";
import { abortWithdrawnWork, Slots } from "./slots";
import { TryOuts } from "./try-outs";
import { watchWrites } from "./watch-writes";

const POLL_MS = 200;

export interface DispatcherOptions {
  /** Whether it is the daemon, which has a schedule and stays. */
  scheduled: boolean;
  signal: AbortSignal;
  /** It exits once this is true and all its work has stopped. */
  until?(): boolean;
  /** Called after a cycle has reconciled without a fault. */
  afterCycle?(): void;
  /** Called whenever something may have changed. */
  afterChange?(): void;
  warn(message: string): void;
  /** The stages that it can run, if not those of Chief's own flows. */
  catalog?: StageCatalog;
}

/** The one loop behind the schedule, "Run now" and the CLI. Its process must hold the dispatcher lock. */
export class Dispatcher {
  private cycles: Cycle[] = [];
  private tickDue = false;
  private stale = true;
  private upSince = 0;
  /** Whether there is news of an outage: a pause has ended, or a call that is still going has got through. */
  private outageNews = () => false;
  private wakeUp = () => {};
  /** When the next of the owner's actions can no longer be undone. */
  private actionDueAt = Number.POSITIVE_INFINITY;
  /** Work that failed outside any stage, as on a full disk. It is left alone until the next cycle. */
  private readonly failed = new Set<string>();
  private readonly slots = new Slots((task) => {
    if (task.error !== undefined) this.fail(task.key, task.error);
    this.wake();
  });

  /** A command would leave while the owner is still trying. */
  private readonly tryOuts: TryOuts | null;

  constructor(
    private readonly chief: Chief,
    private readonly options: DispatcherOptions,
  ) {
    this.tryOuts = options.scheduled ? new TryOuts(chief, options.warn) : null;
  }

  /** The schedule's call for a cycle. */
  tick(): void {
    this.tickDue = true;
    this.wake();
  }

  wake(): void {
    this.stale = true;
    this.wakeUp();
  }

  async serve(): Promise<void> {
    const { chief, options } = this;
    await cleanUpAfterCrash(chief);
    this.upSince = chief.now();
    if (options.scheduled) {
      recordNightEnv(chief);
      expectNights(chief);
    }
    let beatAt = Number.NEGATIVE_INFINITY;
    // By the wall clock, so that a machine that has just woken does not show the dispatcher as dead.
    const beat = () => {
      if (Math.abs(chief.now() - beatAt) < HEARTBEAT_EVERY) return;
      beatAt = chief.now();
      writeFact(chief, "dispatcher", { pid: process.pid, beatAt, scheduled: options.scheduled });
      // A schedule may have no cycle by day.
      askAboutMissedNights(chief, this.upSince);
    };
    beat();
    const hasNews = watchWrites(chief);
    const poll = () => {
      beat();
      if (this.outageNews() || chief.now() >= this.actionDueAt) this.wake();
      const news = hasNews();
      if (news || this.tryOuts?.busy) this.tryOuts?.sync();
      if (!news) return;
      // Not left to the loop, which may be in the middle of a slow scan.
      abortWithdrawnWork(chief, this.slots.all);
      this.wake();
    };
    const timer = setInterval(() => this.guarded(poll), POLL_MS);
    const wake = () => this.wake();
    options.signal.addEventListener("abort", wake);
    try {
      while (!options.signal.aborted) {
        this.stale = false;
        await this.turn().catch((error) => this.giveUpCycles(error));
        if (this.stale) continue;
        if (this.slots.all.length + this.cycles.length === 0 && options.until?.()) break;
        await new Promise<void>((resolve) => {
          this.wakeUp = resolve;
        });
      }
    } finally {
      await Promise.all([this.slots.stopAll(), this.tryOuts?.stopAll()]);
      clearInterval(timer);
      options.signal.removeEventListener("abort", wake);
      this.guarded(() => writeFact(chief, "dispatcher", null));
    }
  }

  private async turn(): Promise<void> {
    const { chief, slots } = this;
    this.outageNews = () => false;
    await this.carryOutActions();
    this.guarded(() => this.tryOuts?.sync());
    await this.recover();
    if (this.tickDue) {
      this.tickDue = false;
      this.cycles = this.cycles.filter((cycle) => cycle.request);
      await this.begin(null);
    }
    for (const request of openRequests(chief)) {
      if (!isAlive(request.pid)) finishRequest(chief, request.id, "The command that asked for it has ended.");
      else if (request.kind === "rehearse") this.startRehearsal(request);
      else if (!this.cycles.some((cycle) => cycle.request?.id === request.id)) await this.begin(request);
    }
    if (this.options.signal.aborted) return;

    const world = this.refreshWorld();
    const startable = candidates(chief, world, this.cycles, this.options.catalog).filter(
      ({ key }) => !this.failed.has(key),
    );
    // A drain's next cycle begins as soon as its allowance would keep an order from a free slot.
    const spent = this.cycles.find((cycle) => cycle.starts === 0 && drainGoesOn(cycle));
    const couldStart = (each: Candidate) => each.needs === "starts" && slots.hasRoomFor(each, world.config);
    if (spent && startable.some(couldStart)) return this.end(spent);

    const waitingForSlots = fillSlots(slots, startable, this.cycles, world);
    const outages = outagesInTheWay(world);
    // The schedule's cycle keeps its allowance through an outage. A command stays only for the first pauses.
    const waitsForOutage = ({ request }: Cycle) =>
      request ? outages.some(isBriefOutage) : outages.length > 0 && !this.options.until;
    for (const cycle of this.cycles.filter((each) => !waitingForSlots.has(each) && !waitsForOutage(each))) {
      if (!cycle.tasks.some((task) => slots.all.includes(task))) await this.end(cycle);
    }
    this.options.afterChange?.();
  }

  private async carryOutActions(): Promise<void> {
    const { chief } = this;
    this.actionDueAt = Number.POSITIVE_INFINITY;
    // This connection's own writes do not change the data version.
    if (await carryOutDueActions(chief)) abortWithdrawnWork(chief, this.slots.all);
    this.actionDueAt = Math.min(...listPendingActions(chief).map(({ dueAt }) => dueAt));
  }

  /** The world, with the questions about outages brought up to date. */
  private refreshWorld(): World {
    const { chief } = this;
    let world = loadWorld(chief);
    if (listOutages(world.outages).length || world.questions.some(({ cause }) => cause.startsWith(OUTAGE_CAUSE))) {
      chief.write(() => askAboutOutages(chief, loadWorld(chief)));
      world = loadWorld(chief);
    }
    const outages = listOutages(world.outages);
    const pausing = outages.filter((outage) => isBackingOff(outage, world.now));
    this.outageNews = () =>
      outages.length > 0 &&
      (pausing.some((outage) => !isBackingOff(outage, chief.now())) ||
        !isDeepStrictEqual(readOutages(chief), world.outages));
    return world;
  }

  /** A run or a release that is marked working, and that nobody here works on, was cut off. */
  private async recover(): Promise<void> {
    for (const run of openRuns(this.chief)) {
      const key = `order:${run.orderId}`;
      if (run.status !== "working" || this.slots.has(key) || this.failed.has(key)) continue;
      await recoverRun(this.chief, run.id).catch((error) => this.fail(key, error));
    }
    for (const release of openReleases(this.chief)) {
      const key = `release:${release.project}`;
      if (release.status !== "working" || this.slots.has(key) || this.failed.has(key)) continue;
      await recoverRelease(this.chief, release).catch((error) => this.fail(key, error));
    }
  }

  private async begin(request: DispatchRequest | null, repeated = false): Promise<void> {
    const { chief, options } = this;
    // Before the cycle starts the orders that were missed, or lets their approvals lapse.
    askAboutMissedNights(chief, this.upSince);
    const cycle = await beginCycle(chief, request, options.signal, repeated);
    if (!repeated) {
      this.failed.clear();
      writeFact(chief, "dispatcher-problem", cycle.problems.join("\n") || null);
      for (const problem of cycle.problems) options.warn(problem);
      options.afterCycle?.();
      await this.recover();
    }
    // A drain also waits for what was already under way, as its end may let more move.
    if (request?.kind === "drain") cycle.tasks.push(...this.slots.all);
    this.cycles.push(cycle);
  }

  private async end(cycle: Cycle): Promise<void> {
    const { chief } = this;
    const { request } = cycle;
    this.cycles = this.cycles.filter((each) => each !== cycle);
    if (drainGoesOn(cycle)) {
      await this.begin(request, true);
      this.stale = true;
      return;
    }
    if (cycle.tasks.length) chief.write(() => askAboutObstacles(chief, loadWorld(chief)));
    if (request) finishRequest(chief, request.id, cycle.tasks.find((task) => task.error)?.error);
  }

  private startRehearsal({ id, project }: DispatchRequest): void {
    const { chief, slots } = this;
    const key = `rehearsal:${id}`;
    const start = async (signal: AbortSignal) => {
      await rehearse(chief, project, signal);
      if (!signal.aborted) finishRequest(chief, id);
      return false;
    };
    if (this.failed.has(key)) finishRequest(chief, id, "The rehearsal could not be recorded.");
    else if (!slots.has(key) && slots.hasRoomFor({ key, project, start }, chief.config())) {
      slots.start({ key, project, start });
    }
  }

  private fail(key: string, error: unknown): void {
    this.failed.add(key);
    this.report(`${key.replace(/^order:/, "").replace(/^(release|watch):/, "The $1 of ")}: ${messageOf(error)}`);
  }

  /** With a broken config or a full disk nothing starts, and whoever asked is told why. */
  private giveUpCycles(error: unknown): void {
    this.cycles = [];
    this.report(messageOf(error));
    this.guarded(() => {
      for (const { id } of openRequests(this.chief)) finishRequest(this.chief, id, messageOf(error));
    });
    // A command that cannot even record this must not wait for its request to finish.
    if (!this.options.scheduled && this.slots.all.length === 0) throw error;
  }

  private report(problem: string): void {
    this.options.warn(problem);
    this.guarded(() => writeFact(this.chief, "dispatcher-problem", problem));
  }

  private guarded(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.options.warn(messageOf(error));
    }
  }
}
