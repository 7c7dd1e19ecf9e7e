import { expandPath, type Home } from "@/lib/home";
import type { Config } from "./schema";

/** Makes every path outside a repo absolute, and project names NFC like the folder names they are matched with. */
export function expandPaths(config: Config, home: Home): Config {
  const absolute = (path: string) => expandPath(path, home.user, home.root);
  const tilde = (word: string) => (word === "~" || word.startsWith("~/") ? absolute(word) : word);
  // A bare name is looked up on the PATH.
  const program = (bin: string) => (bin.includes("/") ? absolute(bin) : bin);

  const agents = Object.entries(config.agents).map(([name, agent]) => [
    name,
    {
      ...agent,
      ...(agent.bin && { bin: program(agent.bin) }),
      command: agent.command.map(tilde),
      allowRead: agent.allowRead.map(absolute),
    },
  ]);
  const projects = Object.entries(config.projects).map(([name, project]) => [
    name.normalize("NFC"),
    {
      ...project,
      ...(project.path && { path: absolute(project.path) }),
      ...(project.preview?.browser && { preview: { ...project.preview, browser: program(project.preview.browser) } }),
      allowRead: project.allowRead.map(absolute),
      allowWrite: project.allowWrite.map(absolute),
      accept: project.accept.map((probe) => (probe.file ? { ...probe, file: tilde(probe.file) } : probe)),
    },
  ]);
  return {
    ...config,
    roots: config.roots.map(absolute),
    agents: Object.fromEntries(agents),
    projects: Object.fromEntries(projects),
  };
}
