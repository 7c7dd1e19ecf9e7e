import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { git } from "@/lib/git";
import { isWithin } from "@/lib/home";
import { maskSecrets } from "@/lib/process";
import { clip } from "@/lib/text";
import type { ProjectContext } from "./project-context";

const FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"];
const MAX_CHARACTERS = 100_000;

/** What the owner tells every agent about a project. Never from the order's branch: the builder could rewrite that. */
export async function briefingOf(ctx: ProjectContext): Promise<string> {
  const { repo, settings } = ctx;
  let texts = FILES.flatMap((name) => inOwnersCopy(repo.dir, name) ?? []);
  if (texts.length === 0) {
    // The owner may have a branch checked out that lacks them.
    const listing = await git(repo, ["ls-tree", `refs/heads/${ctx.main}`, "--", ...FILES]);
    const blobs = listing.match(/(?<=^100\d{3} blob )\w+/gm) ?? [];
    texts = await Promise.all(blobs.map((blob) => git(repo, ["cat-file", "blob", blob])));
  }
  const parts = [...texts, settings.briefing ?? ""].map((text) => clip(text.trim(), MAX_CHARACTERS));
  return maskSecrets([...new Set(parts)].filter(Boolean).join("\n\n"), ctx.secrets);
}

function inOwnersCopy(dir: string, name: string): string | null {
  const file = join(dir, name);
  if (!existsSync(file) || !statSync(file).isFile()) return null;
  const real = realpathSync(file);
  // A link that an earlier order landed must not carry a key file into a prompt.
  const harmless = real.toLowerCase().endsWith(".md") || (isWithin(real, realpathSync(dir)) && /rules$/.test(real));
  return harmless ? readFileSync(real, "utf8") : null;
}
