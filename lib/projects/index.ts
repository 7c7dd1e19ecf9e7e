export { projectAt } from "./current";
export { discoverProjects, type FoundProject, rootProblems } from "./discover";
export { projectNamed } from "./find";
export { beganAt, folderOf, hasAny, isSameRepo, readIdentity } from "./identity";
export { inspectProject } from "./inspect";
export { listProjects, scannedProject } from "./list";
export { isInside, noteFiles, readRepoFile } from "./repo-files";
