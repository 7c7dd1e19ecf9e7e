import type { Home } from "@/lib/home";
import { checkConfig } from "./check";
import { readDocument, toData } from "./document";
import { expandPaths } from "./expand";
import { readConfigFile } from "./file";
import { configError, describeIssue } from "./problems";
import { type Config, configSchema } from "./schema";

let last: { home: Home; text: string; config: Config } | undefined;

/** The settings as they are on disk now. Callers share the result, so they must not change it. */
export function loadConfig(home: Home): Config {
  // Reading a small file costs little more than its mtime, and also sees two edits in one clock tick.
  const text = readConfigFile(home);
  if (last?.text !== text || last.home.root !== home.root || last.home.user !== home.user) {
    last = { home, text, config: parseConfig(text, home) };
  }
  return last.config;
}

export function parseConfig(text: string, home: Home): Config {
  const source = readDocument(text);
  const result = configSchema.safeParse(toData(source), { reportInput: true });
  if (!result.success) throw configError(source, result.error.issues.flatMap(describeIssue));
  const problems = checkConfig(result.data);
  if (problems.length > 0) throw configError(source, problems);
  return expandPaths(result.data, home);
}
