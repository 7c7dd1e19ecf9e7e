import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Env } from "@/lib/home";

const IN_HOME = [
  ...[".ssh", ".gnupg", ".password-store", ".netrc", ".git-credentials", ".git-credential-cache", ".vault-token"],
  ...[".aws", ".azure", ".oci", ".boto", ".s3cfg", ".kube", ".docker", ".terraform.d", ".terraformrc", ".pulumi"],
  ...[".fly", ".vercel", ".netlify", ".wrangler", ".railway", ".supabase", ".cloudflared", ".sentryclirc"],
  ...[".bunfig.toml", ".pypirc", ".gem/credentials", ".composer/auth.json"],
  ...[".cargo/credentials", ".cargo/credentials.toml", ".m2/settings.xml", ".gradle/gradle.properties"],
  ...[".pgpass", ".my.cnf", ".bash_history", ".zsh_history", ".mozilla", ".cache/huggingface/token"],
  ...[".claude", ".claude.json", ".codex", ".gemini", ".copilot", ".cursor"],
  ...["Library/Keychains", "Library/Cookies", "Library/Preferences/netlify", "Library/Preferences/.wrangler"],
  ...["com.vercel.cli", "doctl", "Google/Chrome", "Firefox"].map((name) => `Library/Application Support/${name}`),
];

const IN_CONFIG = [
  ...["gh", "hub", "glab-cli", "git/credentials", "github-copilot", "op", "sops", "rclone", "containers/auth.json"],
  ...["gcloud", "doctl", "hcloud", "netlify", ".wrangler", "configstore", "stripe", "helm", "pypoetry/auth.toml"],
  ...["pnpm/rc", "anthropic", "opencode", "cursor", "google-chrome", "chromium"],
];

const IN_DATA = ["keyrings", "kwalletd", "opencode", "com.vercel.cli", "uv/credentials"];

export function mayHoldLogin(file: string): boolean {
  try {
    return /auth(?!or)|token|password|key|\/\/[^/\s]*@/i.test(readFileSync(file, "utf8"));
  } catch {
    return true;
  }
}

/** Variables that move a store elsewhere. */
const MOVED_BY = [
  ...["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GNUPGHOME", "GH_CONFIG_DIR", "DOCKER_CONFIG", "KUBECONFIG", "NETRC"],
  ...["AWS_SHARED_CREDENTIALS_FILE", "CLOUDSDK_CONFIG", "GOOGLE_APPLICATION_CREDENTIALS", "AZURE_CONFIG_DIR"],
  ...["NPM_CONFIG_USERCONFIG", "npm_config_userconfig", "PASSWORD_STORE_DIR"],
];

/** The usual places of logins and keys. They stay hidden inside a toolchain or a granted folder, and outside the home. */
export function credentialStores(user: string, env: Env): string[] {
  const under = (folders: (string | undefined)[], names: string[]) =>
    folders.flatMap((folder) => (folder ? names.map((name) => resolve(user, folder, name)) : []));
  return [
    ...IN_HOME.map((name) => join(user, name)),
    ...[".npmrc", ".yarnrc", ".yarnrc.yml"].map((name) => join(user, name)).filter(mayHoldLogin),
    ...under([".config", env.XDG_CONFIG_HOME], IN_CONFIG),
    ...under([".local/share", env.XDG_DATA_HOME], IN_DATA),
    ...under([env.CARGO_HOME], ["credentials", "credentials.toml"]),
    ...MOVED_BY.flatMap((name) => env[name]?.split(":") ?? []).filter((path) => /^\/(?!dev\/)./.test(path)),
  ];
}
