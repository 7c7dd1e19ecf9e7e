export { type LedgerEditView, listLedgerEdits, settleLedgerEdit } from "./edits";
export { keepLedger } from "./keep";
