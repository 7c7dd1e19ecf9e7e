import { build, isTarget } from "./build/targets.js";
import { Failure, main } from "./checkout.js";

await main(async () => {
  const asked = process.argv.slice(2);
  if (!asked.every(isTarget)) throw new Failure("Usage: node scripts/build.js [workers] [web]");
  await build(asked.length > 0 ? asked : ["workers", "web"], { clean: false });
});
