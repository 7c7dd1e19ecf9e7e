import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { ChiefError } from "@/lib/errors";
import { chiefBin, type Home } from "@/lib/home";
import { withoutNpm } from "@/lib/launch";
import type { ServiceHost, ServiceProgram } from "./types";

/** Where the agents keep their logins, and what text and time mean here. No secret goes into a service's file. */
const KEPT = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "LANG", "LC_ALL", "TZ"];
const USUAL_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];

/** It gets the sign-in link, so it lives in the one folder that only the owner can read. */
export function serviceLog(home: Home): string {
  return join(home.state, "service.log");
}

/** A service reads no shell profile, so it is given the PATH with which the owner finds git and their agents now. */
export function serviceProgram({ home, env }: ServiceHost): ServiceProgram {
  const folders = (withoutNpm(env).PATH ?? "").split(delimiter).filter(isAbsolute).map(stablePath);
  // Homebrew's real path to Node has the version in it and goes with the next upgrade; its link on the PATH stays.
  const node =
    folders
      .map((folder) => join(folder, "node"))
      .find((path) => existsSync(path) && realpathSync(path) === process.execPath) ?? process.execPath;
  const path = new Set([...folders, dirname(node), join(home.user, ".local", "bin"), ...USUAL_FOLDERS]);
  const program = {
    command: [node, chiefBin(), "start", "--no-open"],
    env: {
      ...Object.fromEntries(KEPT.flatMap((name) => (env[name] ? [[name, env[name]]] : []))),
      PATH: [...path].join(delimiter),
      CHIEF_HOME: home.root,
    },
    log: serviceLog(home),
  };
  const unfit = [...program.command, ...Object.values<string>(program.env)].find((text) => /\p{Cc}/u.test(text));
  if (unfit) {
    throw new ChiefError(
      "invalid",
      `A service cannot be given ${JSON.stringify(unfit)}, which holds a control character. Nothing was installed.`,
    );
  }
  return program;
}

/** fnm gives each shell a link of its own, which is gone after a reboot. */
function stablePath(folder: string): string {
  return folder.includes("fnm_multishells") && existsSync(folder) ? realpathSync(folder) : folder;
}
