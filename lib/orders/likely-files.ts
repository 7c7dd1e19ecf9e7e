import type { Order } from "@/db";

const FILE = /(?<![\w@/.:-])(?:\.?\/)?((?:[\w@.[\]()-]{1,80}\/){0,12}[\w.[\]-]{1,80}\.[a-z][a-z\d]{0,7})(?![\w/-])/gi;
const NO_FILE = /^(e\.g|i\.e|(node|next|nuxt|vue|react|three|chart|express)\.js)$|\.(com|org|net|io|dev)$/i;

/** The files that an order's text names. */
export function likelyFiles({ title, body }: Pick<Order, "title" | "body">): string[] {
  const named = [...`${title}\n${body}`.matchAll(FILE)].map(([, path = ""]) => path.replace(/^[([]/, "").toLowerCase());
  return [...new Set(named)].filter((path) => !NO_FILE.test(path));
}

/** A file that both lists have. A bare name stands for that file in any folder. */
export function sharedFile(some: string[], others: string[]): string | undefined {
  return some.find((one) => others.some((other) => `/${one}`.endsWith(`/${other}`) || other.endsWith(`/${one}`)));
}
