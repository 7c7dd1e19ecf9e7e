import { messageOf } from "@/lib/errors";
import { checkMail, reportSetAside, takeInMailbox } from "@/lib/intake";
import { keepLedger } from "@/lib/ledger";
import { channelsOf, deliver } from "@/lib/notify";
import { configOrDefaults } from "@/lib/queue";
import type { Chief } from "@/lib/store";

type Warn = (message: string) => void;

/** Resolves to what the owner should be told, if anything. */
type Errand = () => Promise<string | null>;

/** What keeps the world outside the database current. Each has a lock of its own, as two processes may be at it. */
function errandsOf(chief: Chief, pace: { hurried: boolean; signal: AbortSignal }): Map<string, Errand> {
  const errands = new Map<string, Errand>([["ledger", () => keepLedger(chief, pace.signal)]]);
  const { config, configProblem } = configOrDefaults(chief);
  if (configProblem) return errands;
  errands.set("mail", () => checkMail(chief, pace));
  for (const key of channelsOf(config).keys()) errands.set(key, () => deliver(chief, key, pace));
  return errands;
}

async function attempt(errand: Errand, signal: AbortSignal, warn: Warn): Promise<void> {
  const news = await errand().catch((error) => (signal.aborted ? null : messageOf(error)));
  if (news) warn(news);
}

/** For a command that is about to end: does every errand now, side by side. One that fails is a warning. */
export async function runErrands(chief: Chief, warn: Warn): Promise<void> {
  const { signal } = new AbortController();
  takeInMailbox(chief);
  for (const report of reportSetAside(chief)) warn(report);
  const errands = errandsOf(chief, { hurried: true, signal });
  await Promise.all([...errands.values()].map((errand) => attempt(errand, signal, warn)));
}

/** For the daemon, which must never wait for an errand, nor let a slow one hold up the others. */
export function backgroundErrands(chief: Chief, warn: Warn) {
  const stop = new AbortController();
  const running = new Map<string, Promise<void>>();
  const again = new Set<string>();
  const launch = (name: string, errand: Errand) => {
    const ended = attempt(errand, stop.signal, warn).finally(() => {
      running.delete(name);
      if (again.delete(name) && !stop.signal.aborted) launch(name, errand);
    });
    running.set(name, ended);
  };
  return {
    /** An errand that is under way goes once more when it ends. */
    start(): void {
      takeInMailbox(chief);
      for (const [name, errand] of errandsOf(chief, { hurried: false, signal: stop.signal })) {
        if (running.has(name)) again.add(name);
        else launch(name, errand);
      }
    },
    async stop(): Promise<void> {
      stop.abort();
      await Promise.all(running.values());
    },
  };
}
