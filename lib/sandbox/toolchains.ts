import { existsSync, readdirSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { type Env, realPath } from "@/lib/home";
import { findProgram, trustedPath } from "@/lib/process";
import { mayHoldLogin } from "./credentials";

const under = (folder: string, names: string[]) => names.map((name) => join(folder, name));

const CARGO = ["bin", "registry", "git"];
const GO = ["bin", "pkg"];

const IN_HOME = [
  ...[".nvm", ".volta", ".fnm", ".nodenv", ".n", ".bun", ".deno", ".yarn/berry/cache", ".yarn/releases"],
  ...[".asdf", ".proto", ".pkgx", ".nix-profile", ".linuxbrew", ".homebrew", "homebrew"],
  ...[".pyenv", ".rye", ".pixi", ".virtualenvs", ".conda/envs", ".local/pipx", "Library/Python"],
  ...["miniconda3", "anaconda3", "miniforge3", "mambaforge", "micromamba"],
  ...[".rbenv", ".rvm", ".rubies", ".gem", ".rustup", ...under(".cargo", CARGO), ".goenv", ".gvm", ...under("go", GO)],
  ...[".sdkman", ".jenv", ".jdks", ".m2/repository", ".m2/wrapper", ...under(".gradle", ["caches", "wrapper", "jdks"])],
  ...[".ghcup", ".opam", ".juliaup", ".dotnet", ".nuget/packages", ".pub-cache/hosted", ".mix", ".swiftly"],
  ...["Android/Sdk", ...under("Library", ["pnpm", "Android/sdk", "Java", "Developer/Toolchains"])],
];
const IN_DATA = ["fnm", "mise", "pnpm", "pipx", "uv/python", "uv/tools", "virtualenvs", "pypoetry/venv", "gem"];
const IN_CACHE = ["ms-playwright", "puppeteer", "Cypress", "selenium", "node/corepack", "pypoetry/virtualenvs", "deno"];

/** Settings that say which version or registry a tool uses. One that may hold a login stays hidden. */
const SETTINGS = [
  ...[".tool-versions", ".nvmrc", ".node-version", ".python-version", ".ruby-version", ".asdfrc"],
  ...[".npmrc", ".yarnrc", ".yarnrc.yml", ".config/mise/config.toml", ".config/pip/pip.conf", ".config/uv/uv.toml"],
];
const CARGO_SETTINGS = ["config.toml", "config"];

/** Variables that name a toolchain, or the certificates that it trusts. */
const NAMED_BY = [
  ...["NVM_DIR", "VOLTA_HOME", "PNPM_HOME", "ASDF_DIR", "ASDF_DATA_DIR", "MISE_DATA_DIR", "PYENV_ROOT", "RBENV_ROOT"],
  ...["RUSTUP_HOME", "GOROOT", "JAVA_HOME", "ANDROID_HOME", "DEVELOPER_DIR", "SDKROOT", "PLAYWRIGHT_BROWSERS_PATH"],
  ...["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"],
];

const SYSTEM_PROGRAMS = ["/bin", "/sbin", "/usr/bin", "/usr/sbin"];
const PROGRAM_FOLDER = /^(bin|sbin|shims)$/;
/** A folder with one of these is a Python environment, a Go or a JDK, and holds nothing else. */
const WHOLE_INSTALL = ["pyvenv.cfg", "conda-meta", "go.env", "jmods"];
/** What the programs in a `bin` load. The rest of the folder around it may be anything of the owner's. */
const BESIDE_PROGRAMS = ["lib", "lib64", "libexec", "include", "share", "versions"];

/** What the programs in `folder` need beside it. */
function installAround(folder: string, user: string): string[] {
  const prefix = dirname(folder);
  if (!PROGRAM_FOLDER.test(basename(folder)) || prefix === user) return [];
  if (WHOLE_INSTALL.some((name) => existsSync(join(prefix, name)))) return [prefix];
  // ~/.local/share is where every application keeps the owner's data.
  return under(prefix, basename(prefix) === ".local" ? ["lib", "libexec", "include"] : BESIDE_PROGRAMS);
}

/** A program, with the package or the install that it is part of. A script does not get its folder. */
export function programFiles(program: string, user: string): string[] {
  const real = realPath(program);
  return [program, /^.*?\/node_modules(?=\/)/.exec(real)?.[0] ?? real, ...installAround(dirname(real), user)];
}

function onPath(folder: string, user: string): string[] {
  if (SYSTEM_PROGRAMS.includes(folder)) return [];
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    const programs = (some: typeof entries) => some.flatMap(({ name }) => findProgram(join(folder, name), "") ?? []);
    // A folder such as ~/Downloads may be on the PATH too, and then gives only its programs.
    const whole = PROGRAM_FOLDER.test(basename(folder));
    const single = programs(whole ? entries.filter((entry) => entry.isSymbolicLink()) : entries);
    return [
      ...(whole ? [folder, ...installAround(realPath(folder), user)] : []),
      ...single.flatMap((program) => programFiles(program, user).slice(whole ? 1 : 0)),
    ];
  } catch {
    return [];
  }
}

/** The owner's compilers, runtimes and test browsers: in their usual places, and wherever the environment points. */
export function toolchains(user: string, env: Env): string[] {
  const inEach = (folders: (string | undefined)[], names: string[]) =>
    folders.flatMap((folder) => (folder && isAbsolute(folder) ? under(folder, names) : []));
  const path = trustedPath(env.PATH).split(delimiter).filter(Boolean);
  const settings = [...under(user, SETTINGS), ...inEach([join(user, ".cargo"), env.CARGO_HOME], CARGO_SETTINGS)];
  const found = [
    ...under(user, [...IN_HOME, ".config/git/ignore"]),
    ...inEach([...under(user, [".local/share", "Library/Application Support"]), env.XDG_DATA_HOME], IN_DATA),
    ...inEach([...under(user, [".cache", "Library/Caches"]), env.XDG_CACHE_HOME], IN_CACHE),
    ...inEach([env.CARGO_HOME], CARGO),
    ...inEach(env.GOPATH?.split(delimiter) ?? [], GO),
    ...NAMED_BY.flatMap((name) => env[name] ?? []).filter(isAbsolute),
    ...settings.filter((file) => !mayHoldLogin(file)),
    ...path.flatMap((folder) => onPath(join(folder, "."), realPath(user))),
  ];
  return [...new Set(found)].filter(existsSync);
}
