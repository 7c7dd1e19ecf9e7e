export { saveDraft } from "./save";
export { draftsSince, draftsVersion } from "./store";
