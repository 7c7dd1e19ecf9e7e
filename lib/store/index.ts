export {
  chargedTo,
  dayBudgetLeft,
  dayBudgetSpent,
  onSubscription,
  readSpending,
  SMALLEST_CAP,
  type Spending,
  whyAgentCannotSpend,
} from "./budget";
export { type Chief, dataVersion, openChief } from "./chief";
export { historyOf, recordEvent } from "./events";
export { exclusively } from "./exclusive";
export {
  type AgentUsage,
  type Device,
  type MissedNight,
  type Outage,
  type RedMain,
  readFact,
  type Timetable,
  writeFact,
} from "./facts";
export {
  changeOutage,
  endBackoffs,
  endOutage,
  isBackingOff,
  isBriefOutage,
  isOutageOverdue,
  listOutages,
  OUTAGE_ASK_AFTER,
  OutageError,
  type Outages,
  readOutages,
  recordOutage,
} from "./outages";
export { isPaused, setPaused } from "./pause";
export {
  addPendingAction,
  dismissRefusal,
  endAction,
  findAction,
  listPendingActions,
  recentActions,
  recordActionResult,
  refusePendingActions,
} from "./pending-actions";
export { prepared } from "./prepared";
export { dispatcherPresence, HEARTBEAT_EVERY, isAlive, type Presence } from "./presence";
export { finishRequest, getRequest, openRequests, requestDispatch } from "./requests";
export { recordTimetables, timetablesOf } from "./timetables";
