#!/usr/bin/env node
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { requireNode } from "./node-version.js";
import { runQuick } from "./quick.js";

requireNode();
const cli = new URL("../dist/workers/cli.js", import.meta.url);
if (!existsSync(cli)) {
  const checkout = fileURLToPath(new URL("..", import.meta.url));
  console.error(`Chief is not built yet. Run "npm run build" in ${checkout}, then try again.`);
  process.exit(1);
}
// No top-level await: an old Node must be able to parse this file to be told that it is too old.
if (["add", "list", "show", "log"].includes(process.argv[2] ?? "") && !process.env.CHIEF_DEBUG) runQuick();
else import(cli.href);
