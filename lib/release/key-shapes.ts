import { basename, extname } from "node:path";

export interface Recognised {
  /** Such as "a Stripe key". */
  what: string;
  value: string;
}

/** secretlint lacks these. */
const MORE_SHAPES: [what: string, RegExp][] = [
  ["an Anthropic key", /\bsk-ant-(?:oat|ort|admin|api)\d\d-[\w-]{32,}/g],
  ["a Stripe webhook secret", /\bwhsec_[A-Za-z0-9+/]{24,}/g],
  ["a Google API key", /\bAIza[\w-]{35}(?![\w-])/g],
];

const NAMES: Record<string, string> = {
  privatekey: "a private key",
  basicauth: "a password in an address",
  "database-connection-string": "a password in an address",
};

/** The login of a developer's own database, or one that stands for a real one. */
const HARMLESS = /@([^./:\s]+|127\.0\.0\.1|[^/:\s]*\b(example(\.\w+)?|test|local(host)?|invalid))([:/?\s"'`]|$)/;

let loaded: ReturnType<typeof load> | undefined;

/** Late, as most commands never scan. Its filter is left out, with which a comment in the file would hide a secret. */
async function load() {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import("@secretlint/core"),
    import("@secretlint/secretlint-rule-preset-recommend"),
    import("@secretlint/profiler"),
  ]);
  // It would keep a mark for each rule and file for as long as the process lives.
  secretLintProfiler.setEnabled(false);
  const scanners = rules.filter(({ meta }) => !meta.id.endsWith("filter-comments"));
  const config = { rules: scanners.map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })) };
  return { lintSource, config };
}

/** What has the shape of a well-known kind of key. */
export async function findKeyShapes(content: string, path: string): Promise<Recognised[]> {
  loaded ??= load();
  const { lintSource, config } = await loaded;
  // With this ending, a rule would read the file from the disk.
  const filePath = basename(path).replace(/\.p12$/, "") || "text";
  const { messages } = await lintSource({
    source: { content, filePath, ext: extname(filePath), contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  const linted = messages.map(({ ruleId, range }) => {
    const name = ruleId.replace(/^.*secretlint-rule-/, "");
    return { what: NAMES[name] ?? `a key for ${name}`, value: content.slice(...range) };
  });
  const own = MORE_SHAPES.flatMap(([what, shape]) => (content.match(shape) ?? []).map((value) => ({ what, value })));
  return [...linted, ...own].filter(({ what, value }) => value && !(what === NAMES.basicauth && HARMLESS.test(value)));
}
