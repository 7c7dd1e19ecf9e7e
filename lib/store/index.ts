export {
  chargedTo,
  dayBudgetLeft,
  dayBudgetSpent,
  onSubscription,
  readSpending,
  SMALLEST_CAP,
  type Spending,
  spendingStop,
} from "./budget";
export { type Chief, openChief } from "./chief";
export { dataVersion } from "./data-version";
export { historyOf, recordEvent } from "./events";
export { exclusively } from "./exclusive";
export { type AgentUsage, type Outage, type RedMain, readFact, writeFact } from "./facts";
export {
  changeOutage,
  endOutage,
  endPauses,
  isBrief,
  isPausing,
  listOutages,
  noteOutage,
  type Outages,
  PATIENCE,
  readOutages,
  waitingHasNotHelped,
} from "./outages";
export { isPaused, setPaused } from "./pause";
export { BEAT_EVERY, dispatcherPresence, isAlive, type Presence } from "./presence";
