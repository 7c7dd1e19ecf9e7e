import picomatch from "picomatch";

/** A test runs by itself. Support is what tests use: fixtures, snapshots, mocks and helpers. */
export type FileRole = "test" | "support" | "code";

const JS = "{js,jsx,mjs,cjs,ts,tsx,mts,cts}";
const SOURCE = "{js,jsx,mjs,cjs,ts,tsx,mts,cts,py,go,rs,rb,sh,bash,zsh,bats}";

const matcher = (globs: string[]) => picomatch(globs, { dot: true });
const anywhere = (globs: string[]) => matcher(globs.map((glob) => `**/${glob}`));

const hasTestName = anywhere([
  `*.{test,spec,test-d,cy,e2e,e2e-spec}.${JS}`,
  `{*_test,test,tests}.${SOURCE}`,
  "test_*.{py,rb,sh,bash}",
  "*_tests.{py,rs}",
  "*_spec.{rb,sh}",
  "*.test.{sh,bash}",
  "*.bats",
]);

/** Beside a program's own code, `test-runner.js` is as likely to be a part of the program. */
const hasLooseTestName = anywhere(["{test-*,*-test}.{js,mjs,cjs,ts,mts,cts,sh,bash}"]);
const isInProgram = anywhere(["{src,lib,app}/**"]);

/** A folder named `spec` may also hold a specification. */
const isInTestFolder = anywhere([
  "{test,tests,__tests__,e2e,cypress}/**",
  `spec/**/*.${SOURCE}`,
  "spec/{support,factories,cassettes,snapshots}/**",
]);

export const isTestData = anywhere([
  "{testdata,test-data,test_data,fixtures,__fixtures__,__snapshots__,__mocks__,*-snapshots}/**",
  "*.{snap,snapshot,golden}",
]);

const isHelper = anywhere([
  "conftest.py",
  `{test,spec,rails}{-,_,}{helper,helpers,util,utils,setup,Helper,Helpers,Utils,Setup}.${SOURCE}`,
  `{setupTests,jest.setup,vitest.setup}.${JS}`,
  "{test-utils,test-helpers,testutil,testutils}/**",
]);

const SHARED = "{support,helper,helpers,util,utils,common,setup,factories,mocks,__init__}";
const isShared = anywhere([`${SHARED}/**`, `${SHARED}.*`]);
const isSource = anywhere([`*.${SOURCE}`]);
const isReadme = anywhere(["README*"]);

/** As in .gitignore, a folder covers what is in it, and a bare name matches at any depth. */
function ownersMatcher(globs: string[]) {
  const paths = globs.map((glob) => (/\/./.test(glob) ? glob : `**/${glob}`).replace(/^\.?\/|\/$/g, ""));
  return matcher(paths.filter(Boolean).flatMap((glob) => [glob, `${glob}/**`]));
}

/** Tells tests from code by their paths. `globs` is the project's `tests`, in which `!` marks what is no test. */
export function fileRoles(globs: string[]): (path: string) => FileRole {
  const isNamed = ownersMatcher(globs.filter((glob) => !glob.startsWith("!")));
  const isExcluded = ownersMatcher(globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : [])));
  return (path) => {
    if (isExcluded(path)) return "code";
    if (isTestData(path) || isHelper(path)) return "support";
    if (hasTestName(path) || (hasLooseTestName(path) && !isInProgram(path))) return "test";
    if (isNamed(path)) return isShared(path) ? "support" : "test";
    if (!isInTestFolder(path) || isReadme(path)) return "code";
    return isSource(path) && !isShared(path) ? "test" : "support";
  };
}
