import type { Order } from "@/db";
import { settingsOf } from "@/lib/config";
import { getOrder, readTerms } from "@/lib/orders";
import type { OpenQuestion } from "@/lib/questions";
import { dependentsOf, type World } from "@/lib/queue";
import { deliveryIn, landedOrders, orderShips } from "@/lib/release";
import { FLOWS, REVERT_FLOW } from "@/lib/runner";
import { awaitsRelease, latestRun, openStepsOfProject } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { countOf, listOf } from "@/lib/text";
import type { Effect, Ruling } from "@/lib/types";
import {
  type Consequences,
  combine,
  consequencesOf,
  HARMLESS,
  type Outlook,
  outlookOfNewRun,
  releaseImpacts,
  single,
} from "./consequences";
import { consequencesOfOrders, modeOf, outlookOfOrder, readyOrders } from "./outlooks";
import { splitConsequences } from "./refine";

const RETRY: Ruling = { do: "retry" };

/** Returns what each effect of a question would set off. */
export function consequencesOfEffects(chief: Chief, world: World, question: OpenQuestion) {
  const { config } = world;
  const project = question.project ?? "";
  const orders = question.orders.map((id) => world.orders.get(id) ?? getOrder(chief, id));
  const others = unblockedBy(chief, world, question);

  const release = (order: Outlook["order"]): Outlook => ({
    order,
    impacts: releaseImpacts(config, order.project),
    budgetUsd: 0,
    gate: null,
  });
  const goOn = (ruling: Ruling): Consequences => {
    if (ruling.do === "retry" && ruling.from === "accept") return probesAgain(question);
    return consequencesOf(
      orders.flatMap((order) => {
        const run = world.runs.get(order.id);
        if (question.breaksProduction || (run && awaitsRelease(run))) return release(order);
        return run || order.approval
          ? outlookOfOrder(chief, config, order, run, { ruling, answers: question.kind })
          : [];
      }),
    );
  };
  const newOrder = (name: string) => ({ id: "", project: name, fields: {} });

  const own = (effect: Effect): Consequences => {
    switch (effect.do) {
      case "hold":
      case "dismiss":
      case "defer":
      case "skip-turn":
      case "keep-whole":
      case "write-fix":
        return HARMLESS;
      case "retry":
      case "revise":
      case "pass":
      case "allow":
        return goOn(effect);
      case "rule-commits":
      case "steps-done":
      case "set-message":
        return goOn(RETRY);
      case "roll-back":
        return single("roll-back", "Runs the rollback command on production.");
      case "drop":
        return single("close", `Closes ${listOf(question.orders, 3)}.`);
      case "split":
        return splitConsequences(world, question.orders);
      case "in-main": {
        // Work that has gone live as it was needs no release for its new form.
        const isOut = ({ runId }: { runId: number | null }) =>
          effect.reworked && deliveryIn(world.production.get(project), { id: runId ?? 0 });
        const shipping = orders.filter(
          (order) => !isOut(order) && orderShips(settingsOf(config, order.project), readTerms(order)),
        );
        return combine(single("close", "Counts as landed."), consequencesOf(shipping.map(release)));
      }
      case "redo":
        return consequencesOf(
          orders.map((order) => {
            const flow = latestRun(chief, order)?.flow ?? FLOWS.quick.stages;
            return outlookOfNewRun(config, order, flow, modeOf(order));
          }),
        );
      case "revert":
        return consequencesOf(
          orders
            .filter(({ id }) => effect.orders?.includes(id) ?? true)
            .map((order) => outlookOfNewRun(config, newOrder(order.project), REVERT_FLOW.stages, "autonomous")),
        );
      case "mend-main":
        return consequencesOf([outlookOfNewRun(config, newOrder(project), FLOWS.quick.stages, "dialog")]);
      case "set-check":
        return combine(single("configure", "Changes the config."), goOn(RETRY));
      case "grant":
        return combine(single("configure", ""), goOn(effect.next));
      case "declare-live":
        return combine(single("close", "Recorded as your word on what is live."), goOn(effect.next));
      case "decide":
        return effect.dependents === "go" ? releasedBy(chief, world, question) : HARMLESS;
    }
  };
  return (effect: Effect) => {
    const all = combine(own(effect), others);
    return question.kind === "owner-steps" ? all : combine(all, ...all.releases.map((each) => stepsFirst(chief, each)));
  };
}

/** The release stays among the impacts, as the owner may answer for these steps before it begins. */
function stepsFirst(chief: Chief, project: string): Consequences {
  const open = openStepsOfProject(chief, project);
  const landed = open.size ? landedOrders(chief, project) : [];
  const ids = landed.flatMap(({ order, run }) => (open.has(run.id) && order.closed !== "dropped" ? order.id : []));
  return { ...HARMLESS, text: ids.length ? `The release first asks for your steps for ${listOf(ids, 3)}.` : "" };
}

function probesAgain({ options }: OpenQuestion): Consequences {
  return options.some(({ effect }) => effect.do === "roll-back")
    ? single("roll-back", "Runs the probes. If they fail, Chief may roll production back.")
    : HARMLESS;
}

/** Some questions hold up orders that are not theirs, and any answer lets those go. */
function unblockedBy(chief: Chief, world: World, question: OpenQuestion): Consequences {
  if (!question.breaksProduction && !question.stopsAgent) return HARMLESS;
  const ready = new Set(readyOrders(world));
  const after = { ...world, questions: world.questions.filter(({ id }) => id !== question.id) };
  const freed = readyOrders(after).filter((order) => !ready.has(order) && !question.orders.includes(order.id));
  return letGo(chief, world, freed, `Lets ${countOf(freed.length, "other order")} go on`);
}

/** A dialog order, or one without an approval, still waits for the owner after the decision. */
export function releasedBy(chief: Chief, world: World, question: Pick<OpenQuestion, "orders">): Consequences {
  const approved = dependentsOf(world, question.orders).flatMap(({ order }) => (order.approval ? order : []));
  return letGo(chief, world, approved, `Lets ${countOf(approved.length, "approved order")} run`);
}

function letGo(chief: Chief, world: World, orders: Order[], lead: string): Consequences {
  const all = consequencesOfOrders(chief, world, orders);
  if (all.impacts.length === 0) return HARMLESS;
  const ids = orders.map(({ id }) => id);
  return { ...all, text: `${lead}: ${listOf(ids, 3)}. ${all.text}` };
}
