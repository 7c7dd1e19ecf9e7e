export { type Branch, findBranch, freeBranchName, getBranch, moveBranch } from "./branch";
export { cryptFolders, cryptInSandbox, leftUnencrypted } from "./crypt";
export { changedPaths, conflictingFiles, diffOf, hugeFiles, showCommits } from "./diff";
export { fastForward, halfFinished, inTheWay, readOwnerCopy } from "./fast-forward";
export { dryFastForward, foreseePush, peekTip } from "./foresee";
export {
  branchTip,
  commitsBetween,
  contains,
  fileAt,
  identity,
  knownCommits,
  mergeBase,
  missingFrom,
  resolveCommit,
} from "./history";
export { commonDirOf, gitDirOf, headBranch, isBare, isGitDir, linkedWorktrees } from "./layout";
export { patchId } from "./patch-id";
export { fetchTip, isOutOfReach, push, pushTarget, type Upstream, usesLfs } from "./remote";
export { askGit, GitError, git, gitJobOf, gitNow, gitOnPaths, type Repo, split, tryGit } from "./run";
export { READING } from "./settings";
export { type Change, parseGitStatus, STATUS_ARGS, type Status, statusOf } from "./status";
export { addWorktree, commonGitDir, initSubmodules, removeWorktree, type Worktree } from "./worktree";
