import { spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { ROOT, readJson } from "./checkout.js";

// Plays seeds of e2e/simulation, as many at once as there are cores. CONTRIBUTING.md has the options.

const { values, positionals } = parseArgs({
  options: {
    shrink: { type: "boolean" },
    trace: { type: "boolean" },
    pr: { type: "boolean" },
    together: { type: "boolean" },
    without: { type: "string" },
  },
  allowPositionals: true,
});
const seeds = (positionals.length ? positionals : ["1-1000"]).flatMap((range) => {
  const [from = 1, to = from] = range.split("-").map(Number);
  return Array.from({ length: to - from + 1 }, (_, index) => String(from + index));
});

/**
 * Builds Chief without one of its safeguards, to show that the oracle notices. Chief itself has no such switch.
 * @param {string} name
 * @returns {import("esbuild").Plugin}
 */
function without(name) {
  const safeguard = readJson(join(ROOT, "e2e/simulation/safeguards.json"))[name];
  if (!safeguard) throw new Error(`e2e/simulation/safeguards.json has no "${name}".`);
  const file = join(ROOT, safeguard.file);
  const source = readFileSync(file, "utf8");
  if (!source.includes(safeguard.code)) throw new Error(`${safeguard.file} no longer has: ${safeguard.code}`);
  const contents = source.replace(safeguard.code, safeguard.off);
  return {
    name,
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) => (path === file ? { contents, loader: "ts" } : null)),
  };
}

// Under node_modules, so that the bundle finds its packages.
const cache = join(ROOT, "node_modules/.cache");
mkdirSync(cache, { recursive: true });
const folder = mkdtempSync(join(cache, "simulation-"));
try {
  const outfile = join(folder, "main.mjs");
  await build({
    absWorkingDir: ROOT,
    entryPoints: ["e2e/simulation/main.ts"],
    ...{ outfile, bundle: true, platform: "node", format: "esm", packages: "external" },
    plugins: values.without ? [without(values.without)] : [],
  });
  cpSync(join(ROOT, "db/migrations"), join(folder, "migrations"), { recursive: true });

  const total = { seeds: 0, moves: 0, cycles: 0, kills: 0 };
  /** @type {number[]} */
  const failed = [];
  const flags = Object.entries(values).flatMap(([name, value]) => (value === true ? `--${name}` : []));
  // In batches: a process that has grown is slow to start git.
  const batch = Math.min(25, Math.ceil(seeds.length / availableParallelism()));
  const work = async () => {
    while (seeds.length) {
      const args = [outfile, ...flags, ...seeds.splice(0, batch)];
      const child = spawn(process.execPath, args, {
        env: { ...process.env, TZ: "UTC" },
        stdio: ["ignore", "pipe", "inherit"],
      });
      const tally = JSON.parse(await text(child.stdout));
      for (const key of /** @type {const} */ (["seeds", "moves", "cycles", "kills"])) total[key] += tally[key];
      failed.push(...tally.failed);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  console.log(
    `${total.seeds} seeds: ${total.moves} moves, ${total.cycles} cycles, ${total.kills} kills. ${failed.length} failed.`,
  );
  if (failed.length && !values.shrink)
    console.log(`To shrink one: npm run simulate -- ${failed[0]}${flags.map((flag) => ` ${flag}`).join("")} --shrink`);
  process.exitCode = failed.length ? 1 : 0;
} finally {
  rmSync(folder, { recursive: true });
}
