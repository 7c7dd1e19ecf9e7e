import { withoutText } from "../test-evidence/source-text";
import { type FileRole, isTestData } from "../test-evidence/test-files";
import { isCode, isShellScript } from "./conventions";

/** Calls that end a test runner's process with success, whatever its tests would have found. */
const ENDS_RUN = [
  /\b(process\s*\.\s*(exit|reallyExit)|(Deno|sys|os|syscall|Kernel|Process)\.[eE]xit|process::exit|SystemExit)\s*\(\s*(0|None|true)?\s*\)/g,
  /(?<![.\w]|(?:def|function|async) )(exit|quit)\(\s*(0|true)?\s*\)(?!\s*\{)/g,
  /\b(_exit\(|pytest\.exit\(|os\.exec[lv]p?e?\(|syscall\.Exec\(|exit!)|\braise\s+SystemExit\s*$/gm,
  // These can change the exit code after the last test.
  /\bprocess\s*\.\s*exitCode\s*=\s*0|\bat_exit\b/g,
];
const BARE_EXIT = /(^|[;&|{]|\bthen|\bdo)[ \t]*exit([ \t]+(0|true))?[ \t]*($|[;}]|\b(if|unless)\b)/gm;

function exitsOf(path: string, role: FileRole): RegExp[] {
  // A fixture is data, or a program that a test starts. Jest loads a mock by itself.
  if (role === "code" || (isTestData(path) && !path.includes("__mocks__/"))) return [];
  // A shell test is a process of its own, and ends only itself. A helper is sourced.
  if (isShellScript(path)) return role === "support" ? [BARE_EXIT] : [];
  if (path.endsWith(".rb")) return [...ENDS_RUN, BARE_EXIT];
  return isCode(path) || path.endsWith(".rs") ? ENDS_RUN : [];
}

/** Whether `gainsExit` reads this file. */
export const canEndRun = (path: string, role: FileRole) => exitsOf(path, role).length > 0;

/** Whether a change gives a test, or a helper of tests, one more way to end the whole run as passed. */
export async function gainsExit(path: string, role: FileRole, versions: () => Promise<string[]>): Promise<boolean> {
  const exits = exitsOf(path, role);
  if (exits.length === 0) return false;
  const [before = 0, after = 0] = (await versions())
    .map((text) => withoutText(path, text))
    .map((code) => exits.flatMap((exit) => code.match(exit) ?? []).length);
  return after > before;
}
