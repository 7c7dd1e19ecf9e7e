export { type LedgerEditView, listLedgerEdits, resolveLedgerEdit } from "./edits";
export { trySyncLedger } from "./sync";
