export { discoverProjects, type FoundProject, rootProblems } from "./discover";
export { projectAt, projectNamed } from "./find";
export { readMainTip } from "./git-state";
export { hasAny, isSameRepo, readIdentity, repoCreatedAt, repoFolderId } from "./identity";
export { inspectProject } from "./inspect";
export { listProjects, scannedProject } from "./list";
export { isInside, noteFiles, readRepoFile } from "./repo-files";
