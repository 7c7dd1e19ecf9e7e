export { openDemo } from "./demo";
export { addFolder, likelyFolders } from "./folders";
export { confirmRepos, type RepoChoice } from "./repos";
