export { claudeAccess, claudeState } from "./claude-access";
export { loadOwnerSetup } from "./load";
export { geminiFolder } from "./places";
export { type LoadedSetup, type OwnerSetup, PLUGIN, type SetupItem } from "./types";
