import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { ROOT } from "../../test/scratch";

/** The settings under a heading of docs/recipes.md. `swaps` puts a test's own ports and servers in place of the page's. */
export function recipe(heading, swaps = {}) {
  const sections = readFileSync(join(ROOT, "docs/recipes.md"), "utf8").split(/^## /m);
  let yaml = /```yaml\n(.*?)```/s.exec(sections.find((section) => section.startsWith(heading)) ?? "")?.[1];
  if (!yaml) throw new Error(`docs/recipes.md has no YAML under "${heading}".`);
  for (const [theirs, ours] of Object.entries(swaps)) {
    if (!yaml.includes(theirs)) throw new Error(`The recipe "${heading}" no longer names ${theirs}.`);
    yaml = yaml.replaceAll(theirs, String(ours));
  }
  return parse(yaml);
}

/** A package with these scripts that `npm ci` installs without asking a registry. */
export const npmPackage = (scripts) => ({
  ".gitignore": "node_modules\n.env.local\n.next\n",
  ".npmrc": "offline=true\naudit=false\nupdate-notifier=false\n",
  "package.json": JSON.stringify({ name: "app", scripts }),
  "package-lock.json": JSON.stringify({ name: "app", lockfileVersion: 3, packages: { "": { name: "app" } } }),
});
