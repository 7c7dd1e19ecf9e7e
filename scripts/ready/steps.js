import { parseArgs } from "node:util";
import { main } from "../checkout.js";
import { installPackages } from "./install.js";

await main(async () => {
  const flag = /** @type {const} */ ({ type: "boolean" });
  const { values } = parseArgs({ options: { "for-tests": flag, "for-package": flag, "only-tools": flag } });
  await installPackages({ tools: values["for-tests"] ?? values["only-tools"] ?? false });
  if (values["only-tools"]) return;
  // These import what has only just been installed.
  if (values["for-tests"]) (await import("./system.js")).requireSystemPackages();
  const { build } = await import("../build/targets.js");
  await build(["workers", "web"], { clean: values["for-package"] ?? false });
});
