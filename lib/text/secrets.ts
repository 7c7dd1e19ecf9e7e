/** Stands in a draft where a password or token was typed. The config refuses to be saved with it. */
export const SECRET_LEFT_OUT = "‹type the secret again›";

const NAME = String.raw`[\w-]*(?:pass(?:word|wd|phrase)|[_-]pass|secret|token|api[_-]?key|[_-]key|credentials?|authorization)`;

/** The keys that say where a secret comes from count too: nothing tells a name or a command from the secret typed in its place. */
const KEY = `(?:${NAME}|(?:password|token)(?:Env|Command))`;

/** In each, the first group stays and the rest of the match is the secret. They match one that is half typed too. */
const SECRETS = [
  // A key of the config takes the rest of its line, or all up to the next key within braces.
  new RegExp(String.raw`(^[\s#-]*["']?${KEY}["']?\s*:[ \t]*)(?![{[] ?\w+:|[#&*]\s|\$\{)\S.*`, "gi"),
  new RegExp(String.raw`([{,]\s*["']?${KEY}["']?\s*:[ \t]*)(?:"[^"]*"?|'[^']*'?|[^\s,}]+(?: +[^\s,}]+)*)`, "gi"),
  new RegExp(String.raw`((?<![\w-])${NAME}=|(?<![\w-])--${NAME} +)(?!["']?\$)(?:"[^"]+"?|'[^']+'?|[^\s&"']+)`, "gi"),
  /(Authorization: *(?:Bearer|Basic|token) +)(?!\$)[\w.~+/=-]+/gi,
  /(:\/\/[^\s/:@]*:)(?:[^\s/@]+(?=@)|(?!\d+(?![\w@])|\$)[^\s/@"']+)/g,
  /(hooks\.slack\.com\/\w+\/|discord(?:app)?\.com\/api\/webhooks\/|[?&](?:auth|key|sig)=)[^\s&"']+/g,
  /(\bcurl\b.*? (?:-u ?|--user[ =])["']?[^\s:"']*:)(?!\$)[^\s"']+/g,
  /(\bsshpass +-p ?|\b(?:mysql\w*|mariadb)\b.*? -p|\b(?:docker|podman) login\b.*? -p |\bredis-cli\b.*? -a )(?!["']?\$)(?:"[^"]+"?|'[^']+'?|[^\s"']+)/g,
  // Whoever knows such an address can use it.
  /(\b(?:ntfy\.sh|hc-ping\.com)\/|api\.telegram\.org\/bot)[^\s"',}]+/g,
  /()(?<![\w-])(?:sk-|sk_live_|gh[pousr]_|github_pat_|glpat-|xox[abp]-|npm_|tk_|AKIA)[\w-]{12,}/g,
];

const SECRET_FIELD = /^(password|token)(Env|Command)?$/;

const WORD = /[^\s\0/\\"'`.:,;=?$(){}[\]<>|]{10,}/g;

/** A name changes between digits, small letters and capitals a few times, and a generated key all the time. */
function looksGenerated(word: string): boolean {
  const changes = word.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g)?.length ?? 0;
  const longest = Math.max(...word.split(/[-_]/).map((part) => part.length));
  if (longest >= 24 && (changes >= 4 || /\d/.test(word))) return true;
  return longest >= 8 && changes >= 4 && changes >= word.length / 6;
}

function withoutSecrets(line: string): string {
  // Pieces keep the patterns fast on a line of any length.
  const hide = (piece: string) =>
    SECRETS.reduce((text, secret) => text.replace(secret, "$1\0"), piece).replace(WORD, (word) =>
      looksGenerated(word) ? "\0" : word,
    );
  return line.replace(/.{1,2000}/g, hide).replace(/\0+/g, SECRET_LEFT_OUT);
}

function isJsonList(text: string): boolean {
  try {
    return text.startsWith("[{") && JSON.stringify(JSON.parse(text)) === text;
  } catch {
    return false;
  }
}

/** Changes each line of each text in a value. `key` names the text's field. */
function mapLines<Value>(value: Value, change: (line: string, key: string) => string, key = ""): Value {
  // The form holds probes as JSON, which must stay JSON.
  if (typeof value === "string" && isJsonList(value))
    return JSON.stringify(mapLines(JSON.parse(value), change)) as Value;
  if (typeof value === "string") return value.replace(/[^\r\n]+/g, (line) => change(line, key)) as Value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapLines(item, change)) as Value;
  // Nobody types `hash`: it names the text that a draft began from.
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, name === "hash" ? item : mapLines(item, change, name)]),
  ) as Value;
}

const hideInLine = (line: string, key: string) =>
  SECRET_FIELD.test(key) ? SECRET_LEFT_OUT : withoutSecrets(line.replaceAll(SECRET_LEFT_OUT, "\0"));

/**
 * Takes passwords and tokens out of a draft of settings. A line that `saved` has already is marked as such, so that
 * `restore` can put it back. One that was typed is gone.
 */
export function secretsOf(saved: unknown) {
  const marked = new Map<string, string>();
  const counts = new Map<string, number>();
  mapLines(saved, (line, key) => {
    const hidden = hideInLine(line, key);
    if (hidden === line || marked.has(line)) return line;
    counts.set(hidden, (counts.get(hidden) ?? 0) + 1);
    marked.set(line, hidden.replaceAll(SECRET_LEFT_OUT, `‹saved secret ${counts.get(hidden)}›`));
    return line;
  });
  const lines = new Map([...marked].map(([line, mark]) => [mark, line]));
  return {
    hide: <Value>(value: Value) => mapLines(value, (line, key) => marked.get(line) ?? hideInLine(line, key)),
    restore: <Value>(value: Value) =>
      mapLines(value, (line) => lines.get(line) ?? line.replace(/‹saved secret \d+›/g, SECRET_LEFT_OUT)),
  };
}
