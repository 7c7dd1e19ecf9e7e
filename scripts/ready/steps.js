import { parseArgs } from "node:util";
import { main } from "../checkout.js";
import { compileSqlite, installPackages } from "./install.js";

await main(async () => {
  const { values } = parseArgs({ options: { "for-tests": { type: "boolean" }, "for-package": { type: "boolean" } } });
  installPackages();
  // A package holds no binaries: whoever installs it gets their own.
  if (!values["for-package"]) compileSqlite();
  // These import what has only just been installed.
  if (values["for-tests"]) (await import("./system.js")).requireSystemPackages();
  const { build } = await import("../build/targets.js");
  await build(["workers", "web"], { clean: values["for-package"] ?? false });
});
