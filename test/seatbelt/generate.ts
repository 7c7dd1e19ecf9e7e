import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldersOf, makeFolders } from "@/lib/sandbox/folders";

const AS_A_MAC = `data:text/javascript,Object.defineProperty(process,"platform",{value:"darwin"})`;

/** Runs a plan's own start-up program as it runs on a Mac, and returns the profile that it hands to sandbox-exec. */
export async function profileOf(jobId, plan) {
  makeFolders(jobId);
  const [recorder, profile] = ["sandbox-exec", "profile.sb"].map((name) => join(foldersOf(jobId).root, name));
  const programs = {
    ...plan.programs,
    [recorder]: `#!/bin/sh\n[ "$1 $4" = "-p -c" ] && printf %s "$2" > ${profile}\n`,
  };
  for (const [file, text] of Object.entries(programs)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode: 0o700 });
  }
  const child = spawn(plan.argv[0], ["--import", AS_A_MAC, ...plan.argv.slice(1)], {
    env: plan.env,
    stdio: ["ignore", "inherit", "inherit", "pipe", "pipe"],
  });
  child.stdio[3].end(JSON.stringify({ ...plan.outside, seatbelt: { ...plan.outside.seatbelt, program: recorder } }));
  await once(child, "exit");
  return readFileSync(profile, "utf8");
}
