import type { Env } from "@/lib/home";

export const PROXY_VARIABLES = ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"];

/** Who and where the owner is, and where their tools are. None of these holds a login, unless a proxy's URL does. */
const ALLOWED = [
  ...["PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "TZ", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE"],
  ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"],
  ...["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"],
  ...["NVM_DIR", "VOLTA_HOME", "PNPM_HOME", "ASDF_DIR", "ASDF_DATA_DIR", "MISE_DATA_DIR", "PYENV_ROOT", "RBENV_ROOT"],
  ...["CARGO_HOME", "RUSTUP_HOME", "GOROOT", "GOPATH", "JAVA_HOME", "ANDROID_HOME", "DEVELOPER_DIR", "SDKROOT"],
  "PLAYWRIGHT_BROWSERS_PATH",
  ...PROXY_VARIABLES,
];

const NOT_THE_OWNERS = [
  /^CHIEF_/,
  // Next's, whose NEXT_PUBLIC_ variables are the owner's own.
  /^(PORT|HOSTNAME|NODE_ENV|TURBOPACK|NEXT_(RUNTIME|DEPLOYMENT_ID|MANUAL_SIG_HANDLE|PRIVATE_.*)|__NEXT_.*)$/,
  // What `npm start` says about Chief's package.
  /^(INIT_CWD|npm_(package_.*|lifecycle_.*|command|execpath|node_execpath|config_local_prefix))$/,
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES))$/,
];

export function pickEnv(env: Env, names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])));
}

/** For agents and checks. ANTHROPIC_API_KEY is not passed: it silently outranks a subscription, and bills. */
export function allowedEnv(
  env: Env,
  extra?: { env: Record<string, string>; passEnv: string[] },
): Record<string, string> {
  return { ...pickEnv(env, [...ALLOWED, ...(extra?.passEnv ?? [])]), ...extra?.env };
}

/** For setup and deploy, which run with the owner's rights. */
export function ownerEnv(env: Env): Record<string, string> {
  const names = Object.keys(env).filter((name) => !NOT_THE_OWNERS.some((pattern) => pattern.test(name)));
  return pickEnv(env, names);
}
