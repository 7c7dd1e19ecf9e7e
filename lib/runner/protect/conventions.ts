import { posix } from "node:path";

// What a file's name says of it. A script may run a test, the product or a part of the check; only the last is protected.

const TEST_NAME = /([._](test|spec|cy)\.\w+|\.(bats|t|feature))$/;
const TEST_PREFIX = /^test[_-].+\.\w+$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|t)\//;
const TOOL_FOLDER = /(^|\/)(\.?scripts?|tools?|tooling|\.?ci|hack|make|mk|tasks|rakelib|\.?config)\//;
const TOOL_NAME =
  /(^|[._-])(run|runner|runtests|all|check|checks|ci|lint|verify|harness|bootstrap|preset|reporter|config|shared|common|env)([._-]|$)|setup|teardown|helper/i;

export const isShellScript = (path: string) => /\.(ba|z|k)?sh$/.test(path);

export const isCode = (path: string) => isShellScript(path) || /\.([cm]?[jt]sx?|py|rb|rake|pl|php|go|mk)$/.test(path);

export const isSettings = (path: string) => /\.(jsonc?|ya?ml|toml|ini|cfg|conf|opts)$|rc$/.test(path);

/** A script that names no other interpreter is run by the shell. */
export function isShell(path: string, text: string): boolean {
  if (isShellScript(path)) return true;
  if (text.startsWith("#!")) return /^.*\b(ba|z|da|k)?sh\b/.test(text);
  return !isCode(path) && !isSettings(path) && !/file$/i.test(path);
}

export const isInToolFolder = (path: string) => TOOL_FOLDER.test(path);

export const isInTestFolder = (path: string) => TEST_FOLDER.test(path);

/** A test by its name alone, such as `cart.test.ts` or `test_cart.py`, and not `run_test.sh` or `scripts/test_all.sh`. */
export function isNamedAsTest(path: string): boolean {
  const name = posix.basename(path);
  if (/\.(test|spec)\.\w+$/.test(name)) return true;
  if (!TEST_NAME.test(name) && !TEST_PREFIX.test(name)) return false;
  if (/^(run[_-]tests?|test[_-](all|runner|helper|setup))\./.test(name)) return false;
  return isInTestFolder(path) || !(TOOL_FOLDER.test(path) || path.startsWith("bin/"));
}

/** Also a file such as `test.js` or `test/cart.js`, if it asserts something itself and starts no other test. */
export function isOrdinaryTest(path: string, text: string): boolean {
  if (isNamedAsTest(path)) return true;
  const name = posix.basename(path);
  if (isShellScript(path) || TOOL_NAME.test(name) || TOOL_FOLDER.test(path)) return false;
  const asserts =
    /\b(assert|expect\(|throw|raise|process\.exit)/.test(text) && !/child_process|subprocess|readdir|glob/.test(text);
  return asserts && (isInTestFolder(path) || /^tests?\.\w+$/.test(name));
}

export function isTooling(path: string): boolean {
  if (isProduct(path)) return false;
  return TOOL_FOLDER.test(path) || isShellScript(path) || TOOL_NAME.test(posix.basename(path));
}

/** What orders are there to change. Shell scripts often keep their own helpers in `lib/`. */
export function isProduct(path: string): boolean {
  if (/^(\.?scripts?|tools?|\.?ci|tests?)\//.test(path) || /(^|\/)(run[_-]?)?(tests?|check|ci)\.\w+$/.test(path))
    return false;
  return /(^|\/)(src|app|dist)\//.test(path) || (/(^|\/)(lib|cmd|pkg|internal)\//.test(path) && !isShellScript(path));
}
