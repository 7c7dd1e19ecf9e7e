// Installs Chief as its users do, under a scratch prefix, and uses it.
// Usage: node scripts/check-install.js [tarball] [git]. The git check sees only what is committed.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROUTES } from "./check-install/routes.js";
import { useChief } from "./check-install/use.js";
import { Failure, main } from "./checkout.js";

await main(async () => {
  const asked = process.argv.slice(2);
  const routes = (asked.length > 0 ? asked : [...ROUTES.keys()]).map((name) => {
    const install = ROUTES.get(name);
    if (!install) throw new Failure(`There is no check "${name}". Choose from: ${[...ROUTES.keys()].join(", ")}.`);
    return { name, install };
  });

  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "chief-install-")));
  try {
    const checks = routes.map(async ({ name, install }) => {
      console.log(`${name}: installing…`);
      const dir = join(scratch, name);
      mkdirSync(dir);
      const node = await useChief(dir, await install(dir));
      console.log(`${name}: ok on Node ${node}. The queue showed an order, which landed after a sandboxed check.`);
    });
    // None may still be at work when its folder is removed.
    await Promise.allSettled(checks);
    await Promise.all(checks);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
});
