import type { ClientContext, SessionConfigOption } from "@agentclientprotocol/sdk";
import { listOf } from "@/lib/text";
import type { AgentCall } from "../types";

/** The agent does not offer what the config names. Going on without it would make the run's page untrue. */
export class NotOffered extends Error {}

/** `models` is the protocol's older way to offer them, which Gemini CLI has. */
export interface Offers {
  configOptions?: SessionConfigOption[] | null;
  models?: unknown;
}

const CATEGORIES = { model: "model", effort: "thought_level" };

/** Gives the session the model and the effort of the owner's set-up. */
export async function chooseModel(agent: ClientContext, sessionId: string, offers: Offers, { setup }: AgentCall) {
  let options = offers.configOptions ?? [];
  for (const setting of ["model", "effort"] as const) {
    const wanted = setup[setting];
    if (!wanted) continue;
    const option = options.find(({ category }) => category === CATEGORIES[setting]);
    if (option?.type !== "select") {
      if (setting === "effort" || !offers.models)
        throw new NotOffered(`It offers no choice of ${setting}. Remove \`${setting}\` from the agent's settings.`);
      await agent.request("session/set_model", { sessionId, modelId: wanted });
      continue;
    }
    const choices = option.options.flatMap((each) => ("group" in each ? each.options : each));
    const choice = choices.find(({ value }) => value === wanted) ?? choices.find(({ name }) => name === wanted);
    if (!choice) {
      const offered = listOf(choices.map(({ value }) => value));
      throw new NotOffered(
        `It has no ${setting} "${wanted}". Correct the agent's \`${setting}\`: it offers ${offered}.`,
      );
    }
    // The efforts on offer depend on the model.
    const set = await agent.request("session/set_config_option", {
      sessionId,
      configId: option.id,
      value: choice.value,
    });
    options = set.configOptions;
  }
}
