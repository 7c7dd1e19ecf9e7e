import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { findBrowser, onPath } from "../browser.js";
import { Failure } from "../checkout.js";

/** Debian keeps the server's programs off the PATH, in a folder for each version. */
function hasPostgres() {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian) : [];
  return onPath("initdb") || versions.some((version) => existsSync(`${debian}/${version}/bin/initdb`));
}

/** Debian's Python cannot put pip into a venv without a further package. */
const hasVenv = () => spawnSync("python3", ["-c", "import ensurepip"]).status === 0;

/** What the tests need and npm cannot install. A Mac's sandbox is built in, so it lacks no package for that. */
const NEEDS = [
  { find: findBrowser, debian: "chromium", mac: "google-chrome" },
  { find: () => onPath("git"), debian: "git", mac: "git" },
  { find: () => onPath("git-lfs"), debian: "git-lfs", mac: "git-lfs" },
  { find: () => onPath("git-crypt"), debian: "git-crypt", mac: "git-crypt" },
  { find: () => onPath("strace"), debian: "strace", mac: null },
  { find: () => onPath("rg"), debian: "ripgrep", mac: "ripgrep" },
  { find: () => onPath("bwrap"), debian: "bubblewrap", mac: null },
  { find: () => onPath("socat"), debian: "socat", mac: null },
  { find: hasVenv, debian: "python3-venv", mac: "python" },
  { find: hasPostgres, debian: "postgresql", mac: "postgresql" },
];

export function requireSystemPackages() {
  const mac = process.platform === "darwin";
  const missing = NEEDS.filter((need) => !need.find()).flatMap((need) => (mac ? need.mac : need.debian) ?? []);
  if (missing.length === 0) return;
  const command = `${mac ? "brew install" : "sudo apt-get install -y"} ${missing.join(" ")}`;
  throw new Failure(
    `The tests need programs that npm cannot install. Run this, then "npm test" again:\n\n  ${command}\n`,
  );
}
