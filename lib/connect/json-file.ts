import { lstatSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { z } from "zod";
import { ChiefError } from "@/lib/errors";
import { readTextFile } from "@/lib/home";

const MAX_BYTES = 256 * 2 ** 20;

/** Another program's settings file. `save` writes `data` back as that program, or its user, had laid it out. */
export function openJsonFile<T>(path: string, shape: z.ZodType<T>): { data: T; save(): void } {
  const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  const text = exists ? readTextFile(path, MAX_BYTES) : "";
  const data = parse(path, text, shape);
  return {
    data,
    save() {
      // Renaming onto a link would cut the file off from the owner's dotfiles.
      const target = exists ? realpathSync(path) : path;
      const draft = `${target}.chief-${process.pid}`;
      const written = `${JSON.stringify(data, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`;
      mkdirSync(dirname(target), { recursive: true });
      try {
        const mode = exists ? statSync(target).mode : 0o600;
        writeFileSync(draft, text.includes("\r\n") ? written.replaceAll("\n", "\r\n") : written, { mode, flush: true });
        if (exists && readTextFile(path, MAX_BYTES) !== text) {
          throw new ChiefError("stale", `${path} changed just now and was left as it is. Run the command again.`);
        }
        renameSync(draft, target);
      } finally {
        rmSync(draft, { force: true });
      }
    },
  };
}

function parse<T>(path: string, text: string, shape: z.ZodType<T>): T {
  const refuse = (why: string) =>
    new ChiefError("invalid", `${path} ${why}. Nothing was changed. Fix it and try again.`);
  let data: unknown;
  try {
    data = JSON.parse(text.trim() || "{}");
  } catch {
    throw refuse("is not valid JSON");
  }
  const [issue] = shape.safeParse(data).error?.issues ?? [];
  if (issue) throw refuse(`has something unexpected at "${issue.path.join(".")}"`);
  // Not zod's copy, which would have the keys in another order.
  return data as T;
}
