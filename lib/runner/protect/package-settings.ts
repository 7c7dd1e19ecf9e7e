import { parse } from "yaml";

/** The settings of package managers, which can name files that an install loads with the owner's rights. */
export const INSTALL_SETTINGS = [".npmrc", ".yarnrc.yml", "pnpm-workspace.yaml", "bunfig.toml"];

const PACKAGE_KEYS = [
  ...["scripts", "wireit", "config", "workspaces", "jest", "vitest", "mocha", "ava", "tap", "c8", "nyc"],
  // These say whose install scripts may run.
  ...["allowScripts", "trustedDependencies", "dependenciesMeta"],
];

/** Of pnpm's settings, these only choose versions. Any other may change what an install or a script runs. */
const VERSION_KEYS = /^(catalogs?|overrides|peerDependencyRules|allowedDeprecatedVersions)$/;

function beyondVersions(settings: object | null | undefined): [string, unknown][] {
  return Object.entries(settings ?? {}).filter(([key]) => !VERSION_KEYS.test(key));
}

export function packageParts(text: string, more: string[]): Record<string, unknown> {
  try {
    const manifest = JSON.parse(text.trim() || "{}");
    const scripts = Object.entries(manifest.scripts ?? {}).sort(([a], [b]) => a.localeCompare(b));
    const keys = Object.fromEntries([...PACKAGE_KEYS, ...more].map((key) => [key, manifest[key]]));
    return { ...keys, scripts, pnpm: beyondVersions(manifest.pnpm) };
  } catch {
    return { scripts: text };
  }
}

export function pnpmWorkspaceParts(text: string): Record<string, unknown> {
  try {
    return Object.fromEntries(beyondVersions(parse(text, { logLevel: "error" })));
  } catch {
    return { settings: text };
  }
}
