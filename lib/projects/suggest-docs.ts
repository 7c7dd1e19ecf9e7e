import { parseJson } from "@/lib/process";
import { tryRepoFile } from "./repo-files";

/** Only sites that the makers write: on a host where anyone can publish, anyone can instruct the agent. */
const HOSTS = {
  node: {
    next: "nextjs.org",
    react: "react.dev",
    vue: "vuejs.org",
    nuxt: "nuxt.com",
    svelte: "svelte.dev",
    astro: "docs.astro.build",
    "@angular/core": "angular.dev",
    expo: "docs.expo.dev",
    express: "expressjs.com",
    hono: "hono.dev",
    "@nestjs/core": "docs.nestjs.com",
    tailwindcss: "tailwindcss.com",
    prisma: "www.prisma.io",
    "drizzle-orm": "orm.drizzle.team",
    stripe: "docs.stripe.com",
    vitest: "vitest.dev",
    "@playwright/test": "playwright.dev",
  },
  python: {
    django: "docs.djangoproject.com",
    fastapi: "fastapi.tiangolo.com",
    flask: "flask.palletsprojects.com",
    sqlalchemy: "docs.sqlalchemy.org",
  },
  ruby: { rails: "guides.rubyonrails.org" },
};

/** The hosts with the documentation of a repo's main dependencies. */
export function suggestDocs(repo: string): string[] {
  const read = (file: string) => tryRepoFile(repo, file, 2 ** 20)?.text ?? "";
  const words = (...files: string[]) =>
    files.flatMap((file) =>
      read(file)
        .toLowerCase()
        .split(/[^\w-]+/),
    );
  const { dependencies, devDependencies } = Object(parseJson(read("package.json")));
  const among = (names: string[], hosts: Record<string, string>) =>
    Object.entries(hosts).flatMap(([name, host]) => (names.includes(name) ? host : []));
  return [
    ...among(Object.keys({ ...dependencies, ...devDependencies }), HOSTS.node),
    ...among(words("pyproject.toml", "requirements.txt"), HOSTS.python),
    ...among(words("Gemfile"), HOSTS.ruby),
  ];
}
