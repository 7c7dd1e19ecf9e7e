export { type KnownDraft, splitKey } from "./kinds";
export { inheritAnswerDraft } from "./of-question";
export { clearRunDrafts, readRunDrafts } from "./of-run";
export { type DraftSave, saveDraft } from "./save";
export { outboxKey } from "./seal";
export { clearDraft, clearDraftIf, draftsSince, draftsVersion, listDrafts, pruneDrafts, readDraft } from "./store";
