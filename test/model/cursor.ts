import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";

/** Puts the stand-in where Cursor's installer puts the CLI, and on the owner's PATH. */
export function installCursor({ user, env, write }) {
  const [folder, bin] = [join(user, ".local/share/cursor-agent/versions/2026.10.22"), join(user, ".local/bin")];
  write(folder, {
    "cursor-agent": `#!/bin/sh\nexec node "${folder}/index.cjs" "$@"\n`,
    "index.cjs": readFileSync(join(import.meta.dirname, "cursor-agent.cjs"), "utf8"),
  });
  mkdirSync(bin, { recursive: true });
  symlinkSync(join(folder, "cursor-agent"), join(bin, "agent"));
  env.PATH = `${bin}:${env.PATH}`;
}

/** An entry for `agents` in config.yaml; `cursor-agent.cjs` describes the steps of a turn. */
export const cursorAgent = (turn, env = { CURSOR_API_KEY: "dummy-token" }) => ({
  type: "acp",
  command: ["agent", "acp"],
  env: { ...env, TURN: JSON.stringify(turn) },
});

export const CURSOR_LOGIN = process.platform === "darwin" ? ".cursor/auth.json" : ".config/cursor/auth.json";
