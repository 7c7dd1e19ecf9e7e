export { type Branch, findBranch, freeBranchName, getBranch, moveBranch } from "./branch";
export { CommitFiles } from "./commit-files";
export { readContents } from "./contents";
export { backdateDecrypted, cryptFolders, leftUnencrypted, withoutCryptKeys } from "./crypt";
export {
  addedPaths,
  changedPaths,
  conflictingFiles,
  diffOf,
  hugeFiles,
  pathsOfEach,
  pathsThatGain,
  showCommits,
} from "./diff";
export { dryFastForward, dryRunPush, peekTip } from "./dry-run";
export { fastForward, fastForwardBlocker, operationInProgress, readOwnerCopy } from "./fast-forward";
export {
  branchTip,
  commitsBetween,
  committerEnv,
  containsCommit,
  descendantsOf,
  fileAt,
  knownCommits,
  mergeBase,
  missingFrom,
  objectAt,
  resolveCommit,
  subjectsOf,
} from "./history";
export {
  type Change,
  changedLines,
  changesLacking,
  findChange,
  findLines,
  findLoss,
  hasChange,
  hasLinesOf,
  hasPartOf,
  lacksChange,
  newLinesOf,
  rewrittenAs,
} from "./holds";
export { commonDirOf, gitDirOf, headBranch, isBare, isGitDir, linkedWorktrees } from "./layout";
export { commitThatAdds, type GitObject, newObjects, versionsOf } from "./objects";
export { patchId } from "./patch-id";
export { checkOutPaths, stagePaths, takePathsFrom } from "./paths";
export { copySettings, withPrivateSettings } from "./private-settings";
export {
  branchOnRemote,
  fetchedTip,
  fetchTip,
  isRemoteUnreachable,
  loggedTips,
  pushBranch,
  pushTarget,
  type Upstream,
  usesLfs,
} from "./remote";
export { followLines, replayedTree } from "./replay";
export { GitError, git, gitJobOf, gitOnPaths, gitOrNull, gitSync, type Repo, splitOutput, tryGit } from "./run";
export { HUGE_BYTES, READ_SETTINGS, settingsAsEnv } from "./settings";
export { type FileChange, type GitStatus, parseGitStatus, STATUS_ARGS, statusOf } from "./status";
export { addWorktree, commonGitDir, initSubmodules, removeWorktree, type Worktree } from "./worktree";
