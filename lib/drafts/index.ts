export { clearRunDrafts, readRunDrafts } from "./of-run";
export { saveDraft } from "./save";
export { clearDraft, draftsSince, draftsVersion, readDraft } from "./store";
