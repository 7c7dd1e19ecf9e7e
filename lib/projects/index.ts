export { discoverProjects, type FoundProject, rootProblems } from "./discover";
export { projectAt, projectNamed } from "./find";
export { readMainTip } from "./git-state";
export { hasAny, isSameRepo, readIdentity, repoCreatedAt, repoFolderId } from "./identity";
export { inspectProject } from "./inspect";
export { listProjects, scannedProject } from "./list";
export { tryStat } from "./repo-files";
export { readStatusText } from "./status";
export { findTaskFiles, isTaskFolder, readTaskFile, stampOfTaskFile } from "./task-files";
