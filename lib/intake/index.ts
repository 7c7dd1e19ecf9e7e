export { addProposal } from "./add";
export { proposeFollowUps } from "./follow-ups";
export {
  type ImportInput,
  importInput,
  importPreviewed,
  importSources,
  type Preview,
  previewImport,
} from "./import-preview";
export { checkMail } from "./mail/check";
export { convertNote, dismissNotes, listNotes, type NoteView } from "./mail/notes";
export { lastCheck } from "./mail/status";
export { propose } from "./mailbox";
export { MAX_IMPORT_BYTES, readDrafts } from "./read-drafts";
export { listSetAside, reportSetAside, settleSetAside } from "./set-aside";
export { takeInMailbox } from "./take-in";
export { findTodoFiles } from "./todo";
