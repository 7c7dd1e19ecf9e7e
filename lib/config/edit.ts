import { createHash } from "node:crypto";
import { ChiefError } from "@/lib/errors";
import type { Home } from "@/lib/home";
import { readDocument } from "./document";
import { readConfigFile, writeConfigFile } from "./file";
import { parseConfig } from "./load";
import { isSettings, rewriteYaml } from "./rewrite/rewrite";
import type { Config } from "./schema";

export interface ConfigChange {
  path: (string | number)[];
  /** `undefined` removes the key. */
  value: unknown;
}

/** Applies all the changes or none. The rest of the file stays as it is written, with every comment. */
export function editConfig(home: Home, changes: ConfigChange[]): Config {
  const before = readConfigFile(home);
  const { document } = readDocument(before);
  const wanted = changes.reduce((data, { path, value }) => changed(data, path, value), document.toJS() as unknown);
  const mark = before.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = rewriteYaml(before.slice(mark.length).replace(/\r\n?/g, "\n"), isSettings(wanted) ? wanted : {});
  return save(home, mark + (before.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text));
}

export function readConfigText(home: Home): { text: string; hash: string } {
  const text = readConfigFile(home);
  return { text, hash: createHash("sha256").update(text).digest("hex") };
}

export function saveConfigText(home: Home, text: string, expectedHash: string): Config {
  if (readConfigText(home).hash !== expectedHash) {
    throw new ChiefError(
      "stale",
      "config.yaml has changed since you opened it, so nothing was saved. Copy your edit, discard it, and make it again.",
    );
  }
  return save(home, text);
}

function save(home: Home, text: string): Config {
  // A draft in an older database has these marks in place of its secrets.
  const [mark] = /‹(type the secret again|saved secret \d+)›/.exec(text) ?? [];
  if (mark) throw new ChiefError("invalid", `Replace ${mark} with the secret, then save. Nothing was saved.`);
  const config = parseConfig(text, home);
  writeConfigFile(home, text);
  return config;
}

function changed(data: unknown, path: ConfigChange["path"], value: unknown, above: ConfigChange["path"] = []): unknown {
  const [step, ...rest] = path;
  if (step === undefined) return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  if (data == null && value === undefined) return data;
  const within = (old: unknown) => changed(old, rest, value, [...above, step]);
  if (typeof step === "number") {
    // One value stands for a list of one.
    const list: unknown[] = [data ?? []].flat();
    return list.toSpliced(step, 1, within(list[step])).filter((item) => item !== undefined);
  }
  const settings = data ?? {};
  if (!isSettings(settings))
    throw new ChiefError("config", `config.yaml: ${above.join(".")} holds no settings, so nothing was changed.`);
  // Project names reach here in NFC, and the file may spell them otherwise.
  const key = Object.keys(settings).find((name) => name.normalize("NFC") === step) ?? step;
  const entries = Object.entries({
    ...settings,
    [key]: within(Object.hasOwn(settings, key) ? settings[key] : undefined),
  });
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}
