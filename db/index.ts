export { backUpDaily, listBackups } from "./backup";
export { openDatabase } from "./connect";
export { type FileLock, tryLock } from "./lock";
export { prepareDatabase } from "./migrate";
export { restoreDatabase } from "./restore";
export {
  type ChannelState,
  channelStates,
  commitRulings,
  cycles,
  type Deploy,
  type DispatchRequest,
  deliveries,
  deploys,
  events,
  facts,
  type HistoryEvent,
  type JobRecord,
  type JournalRow,
  jobs,
  journalEntries,
  type LedgerEdit,
  ledgerEdits,
  type MailNote,
  mailNotes,
  type Order,
  orders,
  projects,
  proposals,
  type Question,
  questionOrders,
  questions,
  type Run,
  rejects,
  requests,
  runs,
} from "./schema";
