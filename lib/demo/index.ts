export { act } from "./agent/act";
export { demoEnv, repoOf } from "./place";
export { PROJECTS, scriptOf } from "./projects/index";
export { runDemo } from "./run";
export { stageDemo } from "./stage";
