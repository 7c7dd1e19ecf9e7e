import { createHash } from "node:crypto";
import { type Document, isAlias, isCollection, isMap, isNode, isScalar, isSeq } from "yaml";
import { ChiefError } from "@/lib/errors";
import type { Home } from "@/lib/home";
import { readDocument } from "./document";
import { readConfigFile, writeConfigFile } from "./file";
import { parseConfig } from "./load";
import type { Config } from "./schema";

export interface ConfigChange {
  path: (string | number)[];
  /** `undefined` removes the key. */
  value: unknown;
}

/** Applies all the changes or none, and keeps the file's comments. */
export function editConfig(home: Home, changes: ConfigChange[]): Config {
  const before = readConfigFile(home);
  const { document } = readDocument(before);
  for (const change of changes) apply(document, change);
  const text = isEmpty(document.contents) && !before.trim() ? before : document.toString(LAYOUT);
  return save(home, before.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}

export function readConfigText(home: Home): { text: string; hash: string } {
  const text = readConfigFile(home);
  return { text, hash: createHash("sha256").update(text).digest("hex") };
}

export function saveConfigText(home: Home, text: string, expectedHash: string): Config {
  if (readConfigText(home).hash !== expectedHash) {
    throw new ChiefError(
      "stale",
      "config.yaml has changed since you opened it, so nothing was saved. Copy your edit, reload and make it again.",
    );
  }
  return save(home, text);
}

const LAYOUT = { lineWidth: 0, flowCollectionPadding: false };

function save(home: Home, text: string): Config {
  const config = parseConfig(text, home);
  writeConfigFile(home, text);
  return config;
}

function apply(document: Document, change: ConfigChange): void {
  const path = asWritten(document, change.path);
  if (change.value === undefined && !document.hasIn(path)) return;
  for (let depth = 0; depth < path.length; depth++) makeRoom(document, path.slice(0, depth), path[depth]);
  const old = document.getIn(path, true);
  if (change.value === undefined) {
    remove(document, path);
    return;
  }
  const node = document.createNode(change.value);
  if (isSeq(old) && isSeq(node)) {
    node.flow = old.flow;
    // An item that stays keeps its node, and with it its comment.
    node.items = node.items.map((item) => old.items.find((kept) => String(kept) === String(item)) ?? item);
  }
  replace(document, path, node);
}

/** A comment above a key often heads the keys after it too, or the whole file, so it stays. */
function remove(document: Document, path: ConfigChange["path"]): void {
  const map = document.getIn(path.slice(0, -1), true);
  if (isMap(map)) {
    const at = map.items.findIndex(({ key }) => String(key) === path.at(-1));
    const [gone, next] = map.items.slice(at, at + 2).map(({ key }) => key);
    if (isNode(gone) && gone.commentBefore) {
      const commentTarget = isNode(next) ? next : map;
      commentTarget.commentBefore = [gone.commentBefore, commentTarget.commentBefore].filter(Boolean).join("\n");
    }
  }
  document.deleteIn(path);
}

/** Makes sure that `path` holds a collection of its own, which `next` can go into. */
function makeRoom(document: Document, path: ConfigChange["path"], next: string | number | undefined): void {
  const node = document.getIn(path, true);
  const wantsList = typeof next === "number";
  if (isAlias(node)) {
    replace(document, path, document.createNode(node.toJS(document)));
    makeRoom(document, path, next);
  } else if (isEmpty(node)) {
    replace(document, path, document.createNode(wantsList ? [] : {}));
  } else if (wantsList && !isSeq(node)) {
    // One value stands for a list of one.
    document.setIn(path, document.createNode([node]));
  } else if (wantsList ? !isSeq(node) : !isMap(node)) {
    throw new ChiefError("config", `config.yaml: ${path.join(".")} holds no settings, so nothing was changed.`);
  } else if (isCollection(node) && node.items.length === 0) {
    node.flow = false;
  }
}

function replace(document: Document, path: ConfigChange["path"], node: ReturnType<Document["createNode"]>): void {
  const old = document.getIn(path, true);
  if (isNode(old)) {
    const below = isCollection(node) && !node.flow && !isCollection(old);
    node.commentBefore = [old.commentBefore, below && old.comment].filter(Boolean).join("\n") || undefined;
    node.comment = below ? undefined : old.comment;
    if (!isAlias(old) && !isAlias(node)) node.anchor = old.anchor;
  }
  if (path.length === 0) document.contents = node;
  else document.setIn(path, node);
}

/** Project names reach here in NFC, and the file may spell them otherwise. */
function asWritten(document: Document, path: ConfigChange["path"]): ConfigChange["path"] {
  const [section, name, ...rest] = path;
  const projects = document.get("projects");
  if (section !== "projects" || !isMap(projects)) return path;
  const written = projects.items.map(({ key }) => String(key)).find((key) => key.normalize("NFC") === name);
  return written === undefined ? path : [section, written, ...rest];
}

function isEmpty(node: unknown): boolean {
  return node === undefined || node === null || (isScalar(node) && node.value === null);
}
