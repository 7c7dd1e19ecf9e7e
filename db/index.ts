export { backUpDaily, listBackups } from "./backup";
export { connect } from "./connect";
export { type Lock, tryLock } from "./lock";
export { prepareDatabase } from "./migrate";
export { restoreDatabase } from "./restore";
export {
  type ChannelState,
  channelStates,
  commitRulings,
  cycles,
  type Deploy,
  deliveries,
  deploys,
  events,
  facts,
  type HistoryEvent,
  type JobRecord,
  jobs,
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
  type Request,
  type Run,
  rejects,
  requests,
  runs,
  type Step,
  steps,
} from "./schema";
