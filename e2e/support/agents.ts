import { onTestFinished } from "vitest";
import { claudeModel, result, shell, steps } from "../../test/model/claude";
import { codexModel } from "../../test/model/codex";
import { geminiModel } from "../../test/model/gemini";
import { opencodeModel } from "../../test/model/opencode";
import { world } from "./night";

const MODELS = { claude: claudeModel, codex: codexModel, gemini: geminiModel, opencode: opencodeModel };

export const DONE = result({ status: "done", summary: "Built." });
export const PASS = result({ verdict: "pass", findings: [] });
export const builds = (request) => request.prompt.includes("You are the builder");
/** A builder that takes these turns, and reviewers that pass. */
export const building =
  (...turns) =>
  (request) =>
    builds(request) ? steps(...turns, DONE)(request) : PASS;
export const works = building(shell("echo built >> made.txt"));

/** Gives the world a real CLI under its usual name. `model.script` can be swapped. */
export async function agent(w, type, script = works) {
  const model = { script };
  const server = await MODELS[type]((request) => model.script(request));
  onTestFinished(server.close);
  w.configure({ agents: { [type]: server.agent(w.dir) } });
  return Object.assign(model, { requests: server.requests });
}

export async function withClaude(script, config = {}, files = undefined) {
  const w = world({ builder: "claude", reviewer: "claude", ...config });
  const model = await agent(w, "claude", script);
  return { w, model, repo: w.project("shop", { sandbox: true }, files) };
}
