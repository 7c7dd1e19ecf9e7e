export { moveFile, namesIn } from "./files";
export { guardedByMacos, refusedByMacos } from "./guarded";
export { chiefBin, installRoot, webBuild, workerEntry } from "./install";
export { type Env, expandPath, type Home, openHome } from "./paths";
export { checkFileSize, decodeText, readTextFile } from "./read-file";
export { isWithin, realPath } from "./real-path";
export { removeTree, unlock, unlockFolders, unlockPath } from "./remove";
export { readToken } from "./token";
export { isInWorktreeRoot, makeWorktreeRoot, projectFolderName, worktreeRootInHome } from "./worktree-root";
