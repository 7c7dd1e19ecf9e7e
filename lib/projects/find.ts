import type { Config } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import type { Home } from "@/lib/home";
import { listOf } from "@/lib/text";
import { discoverProjects } from "./discover";

/** The project that the owner means by `typed`, whatever its letter case. */
export function projectNamed(config: Config, home: Home, typed: string): string {
  const names = discoverProjects(config, home).map((project) => project.name);
  const wanted = typed.trim().normalize();
  const alike = names.filter((name) => name.toLowerCase() === wanted.toLowerCase());
  const name = alike.length === 1 ? alike[0] : alike.find((candidate) => candidate === wanted);
  if (name !== undefined) return name;
  const known = names.length ? `Chief knows ${listOf(names, 20)}.` : `Add \`roots\` or \`projects\` to ${home.config}.`;
  throw new ChiefError("not-found", `There is no project "${typed}". ${known}`);
}
