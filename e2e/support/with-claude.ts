import { onTestFinished } from "vitest";
import { openQuestions } from "@/lib/questions/open";
import { HOUR } from "@/lib/text/duration";
import { claudeModel, result, shell, steps } from "../../test/model/claude";
import { world } from "./night";

export const DONE = result({ status: "done", summary: "Built." });
export const PASS = result({ verdict: "pass", findings: [] });
export const builds = (request) => request.prompt.includes("You are the builder");
export const works = (request) => (builds(request) ? steps(shell("echo built >> made.txt"), DONE)(request) : PASS);

export const START = new Date().setHours(23, 0, 0, 0) + 24 * HOUR;

/** The real Claude CLI builds and reviews. `model.script` can be swapped. */
export async function withClaude(script, config = {}) {
  const w = world({ builder: "claude", reviewer: "claude", ...config });
  const model = { script };
  const server = await claudeModel((request) => model.script(request));
  onTestFinished(server.close);
  w.configure({ agents: { claude: server.agent(w.dir) } });
  return { w, model: Object.assign(model, { requests: server.requests }), repo: w.project("shop") };
}

export const kinds = (chief) => openQuestions(chief).map(({ kind }) => kind);
