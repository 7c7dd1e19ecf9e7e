import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROLES } from "@/lib/config/roles";
import { configSchema, projectSchema } from "@/lib/config/schema";
import { program } from "@/workers/cli/program";
import { ROOT } from "../test/scratch";

const read = (file) => readFileSync(join(ROOT, file), "utf8");
const pages = readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
const manual = pages.map(read).join("");

test("the manual has at most 11,000 words, as `wc -w` counts them", () => {
  expect(manual.match(/\S+/g).length).toBeLessThanOrEqual(11_000);
});

test("every link leads to a file, and to a heading that it has", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = [...pages, "README.md", "CONTRIBUTING.md", "CHANGELOG.md"].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      const works =
        existsSync(join(ROOT, file)) &&
        (!anchor ||
          read(file)
            .match(/^#+ .*/gm)
            .map(anchorOf)
            .includes(anchor));
      return works ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the manual names every general and project setting, role and command", () => {
  const defaults = configSchema.parse({});
  const settings = [configSchema.shape, projectSchema.shape, defaults.dispatch, defaults.budget, defaults.notify];
  const names = [...settings.flatMap(Object.keys), ...ROLES, ...program.commands.map((command) => command.name())];
  expect(names.filter((name) => !new RegExp(`(\`|\`chief |# )${name}\\b`).test(manual))).toEqual([]);
});
