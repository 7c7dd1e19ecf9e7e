import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../checkout.js";

const IMPORT = /^import \{([^}]*)\} from "@\/(db|lib\/\w+)";/gm;
const EXPORT = /^export \{([^}]*)\} from "\.\/([^"]+)";/gm;

/** @param {string} list */
const namesIn = (list) => list.split(",").flatMap((name) => (/^\s*(type |$)/.test(name) ? [] : name.trim()));

/**
 * Imports each name from its own file in place of its layer's index. esbuild would otherwise load, for every command,
 * all that any command takes from that layer, which doubles the time that one needs to start.
 * @type {import("esbuild").Plugin}
 */
export const skipIndexes = {
  name: "skip-indexes",
  setup({ onLoad }) {
    /** @type {Map<string, Map<string, string>>} */
    const layers = new Map();
    const filesOf = (/** @type {string} */ layer) => {
      const index = [...readFileSync(join(ROOT, layer, "index.ts"), "utf8").matchAll(EXPORT)];
      return new Map(index.flatMap(([, names = "", file]) => namesIn(names).map((name) => [name, `${layer}/${file}`])));
    };
    const direct = (/** @type {string} */ line, /** @type {string} */ names, /** @type {string} */ layer) => {
      if (layer === "lib/errors") return line;
      const files = layers.get(layer) ?? filesOf(layer);
      layers.set(layer, files);
      const from = (/** @type {string} */ name) => files.get(name.split(" ")[0] ?? "") ?? layer;
      const lines = namesIn(names).map((name) => `import { ${name} } from "@/${from(name)}";`);
      // Errors keep their line numbers.
      return lines.join(" ") + line.replace(/[^\n]/g, "");
    };
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(IMPORT, direct),
      loader: "ts",
    }));
  },
};
