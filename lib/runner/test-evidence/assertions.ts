import { withoutText } from "./source-text";

const IMPORT =
  /(?<=^|;)[ \t]*(import\s*(\([^)]*\)|(type\s+)?(\w+\s*,\s*)?\{[^}]*\})?[^;\n]*|from\s+\S+\s+import\s*(\([^)]*\)|.*)|(pub\s+)?use\s[^;]*;|require(_relative)?\b.*)|(\b(const|let|var)\s|,)\s*(\w+|\{[^}]*\})\s*=\s*(require|await import)\(""\)[\w.]*(?=[ \t]*([;,]|$))/gm;
/** A test's name is no assertion, whatever it says. */
const DECLARED = /\b(def|fn|func|function|class)\s+\w+/g;
const LITERAL = String.raw`(?:true|True|\d+)`;
const ALWAYS_TRUE = new RegExp(
  String.raw`\b(?:self\.)?assert[\w.!]*[ (]+${LITERAL}(?:\s*(?:,|===?)\s*(?:${LITERAL}|""))*[ );]*(?=$|\})|\bexpect\(${LITERAL}\)[\w. ]*(?:\(${LITERAL}?\))?`,
  "gm",
);
const ASSERTION =
  /assert|expect|should|\bmust_|\bwont_|refute|verify|\bcheck|snapshot|\braises?\b|\bwarns\b|\bthrows?\b|\breject|\bfail|panic|unwrap|\bexit\b|equal|\b(t|require)\.(?!(Run|Parallel|Helper|Logf?|Skip|pass|end)\b)\w+\(|\b(ok|is|eq|match)\(/i;
/** In a shell test every other command is one. */
const SHELL_FILLER = /^\s*((\.|source|set|echo|@test)\s[^;&|]*|true|:|exit 0|\}|\w+\(\)\s*\{)?\s*$/;

function assertionsIn(path: string, source: string): string[] {
  const code = withoutText(path, source);
  if (/\.(bats|(ba|z)?sh)$/.test(path)) return code.split("\n").filter((line) => !SHELL_FILLER.test(line));
  const lines = code.replace(IMPORT, "").replace(DECLARED, "").replace(ALWAYS_TRUE, "").split("\n");
  return lines.filter((line) => ASSERTION.test(line));
}

/** Whether a file has an assertion that it did not have. In a language that is not known here, any text may be one. */
export function gainsAssertion(path: string, before: string, after: string): boolean {
  if (!/\.([cm]?[jt]sx?|py|go|rs|rb|bats|(ba|z)?sh)$/.test(path)) return after.trim() !== "";
  const [old, now] = [assertionsIn(path, before), assertionsIn(path, after)];
  return now.length > old.length || now.some((line) => !old.includes(line));
}

const MISSING_NAME = new RegExp(
  [
    "ImportError|ModuleNotFoundError|NameError|has no attribute",
    "Cannot find (module|package|name)|MODULE_NOT_FOUND|does not provide an export|export .* not found|no exported member",
    "(Failed to|Could not) (resolve|load)|No matching export|is not (a function|a constructor|defined|exported)",
    "undefined: |\\w undefined \\(|is not in std|no required module|unresolved import|cannot find \\w+ `",
    "LoadError|cannot load such file|uninitialized constant|undefined (local variable or )?method",
    "No such file|cannot open|: (command )?not found",
  ].join("|"),
  "i",
);

/** Whether a check's output speaks of a file, a module or a name that the code lacks. */
export const namesSomethingMissing = (output: string) => MISSING_NAME.test(output);
