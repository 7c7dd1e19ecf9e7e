export { addProposal } from "./add";
export { proposeFollowUps } from "./follow-ups";
export { importMailbox } from "./import-mailbox";
export {
  type ImportInput,
  type ImportPlan,
  importInput,
  importPreviewed,
  importSources,
  previewImport,
} from "./import-preview";
export { checkMail } from "./mail/check";
export { convertNote, dismissNotes, listNotes, type NoteView } from "./mail/notes";
export { lastCheck } from "./mail/status";
export { propose } from "./mailbox";
export { MAX_IMPORT_BYTES, readDrafts } from "./read-drafts";
export { listSetAside, reportSetAside, resolveSetAside } from "./set-aside";
export { findTodoFiles } from "./todo";
