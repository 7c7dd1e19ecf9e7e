export type { Diagnosis } from "./diagnosis";
export { runDoctor } from "./examine";
