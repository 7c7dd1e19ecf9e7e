// How well-known programs find what they run.

export const RECIPE_FILES = new Map([
  ["make", ["GNUmakefile", "makefile", "Makefile"]],
  ["gmake", ["GNUmakefile", "makefile", "Makefile"]],
  ["just", ["justfile", "Justfile", ".justfile"]],
]);
/** Programs with a file of tasks in a language of their own. */
export const TASK_FILES = new Map([
  ["task", ["Taskfile.yml", "Taskfile.yaml"]],
  ["rake", ["Rakefile", "rakefile", "Rakefile.rb", "rakelib/*.rake", "lib/tasks/**/*.rake"]],
  ["tox", ["tox.ini", "tox.toml"]],
  ["nox", ["noxfile.py"]],
  ["invoke", ["tasks.py"]],
  ["mage", ["magefile.go", "magefiles/*.go"]],
  ["xtask", ["xtask/**/*.rs"]],
  ["gulp", ["gulpfile.*"]],
  ["grunt", ["Gruntfile.*"]],
]);

export const SHELL = /^((ba|z|da|k)?sh|source|\.)$/;
export const INTERPRETER = /^(node|tsx|ts-node|zx|deno|bun|python[\d.]*|ruby|perl|php|go|uv)$/;
/** Words that stand before the program that is meant. */
export const WRAPPER =
  /^(exec|env|command|time|timeout|nice|nohup|xargs|eval|npx|bunx|dlx|cross-env|dotenv|c8|nyc|coverage|bundle|poetry|pipenv|pdm|hatch|xvfb-run|run|\d+[smh]?)$/;
export const SCRIPT_RUNNER = /^(npm|pnpm|yarn|bun|deno|run-[sp]|npm-run-all2?|concurrently|turbo|lerna|nx|--run)$/;
export const EVERY_PACKAGE = /^(-w|-ws|-r|-F|--recursive|--filter|--workspaces?|workspaces?|turbo|lerna|nx)(=|$)/;
export const FOLDER_OPTION = /^(-C|--prefix|--cwd|--dir|--directory)$/;
/** Options whose file is loaded before the tests, or sets how they run. */
export const LOADS =
  /^(-[crp]|--(experimental-)?(config(-file)?|loader|package-map)|--(test-)?(reporter|global-?[sS]etup|rerun-failures)|--(rcfile|require|import|preload|setup\w*|env-file[\w-]*|options|project))$/;
/** Those of them whose value is a file, whatever its name. */
export const LOADS_ANY_NAME = /^--(require|env-file[\w-]*|test-rerun-failures)$/;
/** The file that `grep` searches or `cp` ships is what the gate handles. It is no part of the gate. */
export const ONLY_HANDLES = /^(test|\[|grep|cat|ls|wc|echo|printf|touch|mkdir|cp|scp|rsync|rm|chmod|shellcheck|shfmt)$/;
