import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { parseJson } from "@/lib/process";
import { withoutLogin } from "@/lib/text";

/** What a package manager answered. */
export interface Registries {
  urls: string[];
  env?: Record<string, string>;
  /** Settings that fit in no variable, since a shell drops names such as `@acme:registry`. */
  npmrc?: string[];
}

export interface PackageManager {
  /** It is asked only if the repo holds one of these. */
  manifests: string[];
  caches(folder: string): Record<string, string>;
  /** `run` gives a command's output in the owner's repo, or nothing if it is missing or fails. `read` gives a file there. */
  ask(run: (...argv: string[]) => Promise<string>, read: (name: string) => Promise<string>): Promise<Registries>;
}

export const isUrl = (text: string) => /^https?:\/\//.test(text) && URL.canParse(text);
const urlsIn = (text: string) => text.split(/[\s,|'"]+|\\n/).filter(isUrl);
const settings = (json: string) => z.record(z.string(), z.unknown()).catch({}).parse(parseJson(json));

function npmRegistries(json: string): Registries {
  const named = Object.entries(settings(json)).flatMap(([key, url]) =>
    /^(@[^\s=]+:)?registry$/.test(key) && typeof url === "string" && isUrl(url) ? { key, url: withoutLogin(url) } : [],
  );
  const main = named.find(({ key }) => key === "registry");
  return {
    urls: named.map(({ url }) => url),
    env: main && { npm_config_registry: main.url, COREPACK_NPM_REGISTRY: main.url.replace(/\/$/, "") },
    npmrc: named.map(({ key, url }) => `${key}=${url}`),
  };
}

export const PACKAGE_MANAGERS: PackageManager[] = [
  {
    // Bun cannot be asked, but reads npm's settings.
    manifests: ["package.json"],
    caches: (folder) => ({ npm_config_cache: join(folder, "npm"), BUN_INSTALL_CACHE_DIR: join(folder, "bun") }),
    ask: async (run) =>
      npmRegistries(await run("npm", "config", "list", "--json", "--logs-max=0", "--no-update-notifier")),
  },
  {
    manifests: ["pnpm-lock.yaml"],
    caches: (folder) => ({
      npm_config_store_dir: join(folder, "pnpm"),
      pnpm_config_store_dir: join(folder, "pnpm"),
    }),
    ask: async (run) => npmRegistries(await run("pnpm", "config", "list", "--json")),
  },
  {
    manifests: ["yarn.lock"],
    caches: (folder) => ({ YARN_GLOBAL_FOLDER: join(folder, "yarn") }),
    async ask(run): Promise<Registries> {
      const [modern] = urlsIn(await run("yarn", "config", "get", "npmRegistryServer"));
      if (modern) return { urls: [modern], env: { YARN_NPM_REGISTRY_SERVER: withoutLogin(modern) } };
      const [classic] = urlsIn(await run("yarn", "config", "get", "registry"));
      return classic ? { urls: [classic], env: { YARN_REGISTRY: withoutLogin(classic) } } : { urls: [] };
    },
  },
  {
    manifests: ["pyproject.toml", "requirements.txt", "setup.py", "Pipfile"],
    caches: (folder) => ({
      PIP_CACHE_DIR: join(folder, "pip"),
      UV_CACHE_DIR: join(folder, "uv"),
      POETRY_CACHE_DIR: join(folder, "poetry"),
    }),
    async ask(run): Promise<Registries> {
      // Only pip's help names the index in force, the built-in one included. It wraps lines, even inside a URL.
      const help = (await run("pip3", "install", "--help")).replace(/\s+/g, "");
      const [index] = urlsIn(/--index-url<url>.*?\(default:?(http.*?)\)/.exec(help)?.[1] ?? "");
      const configured = (await run("pip3", "config", "list")).split("\n").filter((line) => /index-url=/.test(line));
      return {
        urls: urlsIn([index, ...configured].join(" ")),
        env: index ? { PIP_INDEX_URL: withoutLogin(index) } : {},
      };
    },
  },
  {
    // uv cannot be asked, but its lockfile names the index and the host that serves the files.
    manifests: ["uv.lock"],
    caches: () => ({}),
    async ask(_run, read) {
      const named = (await read("uv.lock")).match(/(?<=\b(?:registry|url) = ")https?:\/\/[^/"]+/g) ?? [];
      return { urls: [...new Set(named)].filter(isUrl) };
    },
  },
  {
    // Cargo's cache can only move together with its settings and the crates that setup fetched, so it stays.
    manifests: ["Cargo.toml"],
    caches: () => ({}),
    async ask(run) {
      const config = await run("env", "RUSTC_BOOTSTRAP=1", "cargo", "-Zunstable-options", "config", "get");
      const lines = config.split("\n").filter((line) => /^(source|registries)\..*\.(registry|index) = /.test(line));
      return { urls: urlsIn(lines.join(" ").replaceAll("sparse+", "")) };
    },
  },
  {
    manifests: ["go.mod"],
    caches: (folder) => ({
      GOMODCACHE: join(folder, "go-mod"),
      GOCACHE: join(folder, "go-build"),
      // Without -count, the check would pass on test results that the builder has left in the cache.
      GOFLAGS: "-modcacherw -count=1",
    }),
    async ask(run): Promise<Registries> {
      const proxy = (await run("go", "env", "GOPROXY")).trim();
      // The owner's downloads are a proxy that nothing confined can write, and Go holds them against go.sum.
      const modules = (await run("go", "env", "GOMODCACHE")).trim();
      const downloads = join(modules, "cache/download");
      const proxies = [
        ...(modules && existsSync(downloads) ? [pathToFileURL(downloads).href] : []),
        withoutLogin(proxy),
      ];
      return { urls: urlsIn(proxy), env: proxy ? { GOPROXY: proxies.join("|") } : {} };
    },
  },
];
