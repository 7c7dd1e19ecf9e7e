import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../test/scratch";

const APP = join(ROOT, "app");

function found(name) {
  return readdirSync(APP, { recursive: true, encoding: "utf8" })
    .filter((file) => `/${file}`.endsWith(`/${name}`))
    .sort()
    .map((file) => ({
      // A dynamic segment is an id, and the first of everything has the id 1.
      path: dirname(`/${file}`).replace(/\[[^\]]+\]/g, "1"),
      source: readFileSync(join(APP, file), "utf8"),
    }));
}

/** Every page under app/, so that a new one is tested without being named. */
export const PAGES = found("page.tsx").map(({ path }) => path);

/** Every route under app/, once for each method that it exports. */
export const ROUTES = found("route.ts").flatMap(({ path, source }) =>
  [...source.matchAll(/export (?:const|(?:async )?function) (GET|POST|PUT|PATCH|DELETE)\b/g)].map(([, method]) => ({
    path,
    method,
  })),
);
