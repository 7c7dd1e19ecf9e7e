export { backUpDaily, listBackups } from "./backup";
export { openDatabase } from "./connect";
export { type FileLock, tryLock } from "./lock";
export { prepareDatabase } from "./migrate";
export { restoreDatabase } from "./restore";
export { drafts } from "./schema/drafts";
export { facts } from "./schema/facts";
export { type InboxNote, inboxNotes, type LedgerEdit, ledgerEdits, proposals, rejects } from "./schema/inbox";
export { type ChannelState, channelStates, deliveries } from "./schema/notices";
export { attachments, events, type HistoryEvent, type Order, orders, projects } from "./schema/orders";
export { type Question, questionOrders, questions } from "./schema/questions";
export {
  commitRulings,
  type Deploy,
  deploys,
  production,
  type Release,
  releaseRuns,
  releases,
} from "./schema/releases";
export { cycles, type DispatchRequest, type PendingAction, pendingActions, requests } from "./schema/requests";
export { type JobRecord, type JournalRow, jobs, journalEntries, type Run, runs } from "./schema/runs";
