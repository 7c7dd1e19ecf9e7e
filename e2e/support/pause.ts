import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Shell that stops the first time it is reached, until the test lets it go on. */
export const pauseAt = (w, name) => {
  const file = join(w.dir, "agent", name);
  return `{ [ -e '${file}.reached' ] || { echo $$ > '${file}.reached'; until [ -e '${file}.go' ]; do sleep 0.05; done; }; }`;
};

/** Puts a git on the PATH that pauses before or after one subcommand. */
export function pauseGit(w, subcommand, side) {
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const pause = `case " $* " in *" ${subcommand} "*) ${pauseAt(w, "here")};; esac`;
  const body = side === "before" ? `${pause}\nexec ${real} "$@"` : `${real} "$@"; code=$?\n${pause}\nexit $code`;
  w.write(w.dir, { "bin/git": `#!/bin/sh\n${body}\n` });
  w.env.PATH = `${join(w.dir, "bin")}:${w.env.PATH}`;
}
