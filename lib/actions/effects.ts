import type { Order, Question, Run } from "@/db";
import { applyTriageAction, type Batch, createOrder } from "@/lib/changes";
import { editConfig, settingsOf } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import { getBranch, resolveCommit } from "@/lib/git";
import { openProjectContext } from "@/lib/jobs";
import { checkOwnerText, getOrder } from "@/lib/orders";
import { answerText, listFindings, ordersOf } from "@/lib/questions";
import { askForMergedSteps, recordDeploy, ruleOnCommits, ruleOnReleases } from "@/lib/release";
import { allowFixOnRedMain, FLOWS, skipTurn, startRun } from "@/lib/runner";
import { appendEntry, getRun, latestRun, revertOf, ruleOnRuns, stopRun, updateRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { clip, listOf, shortSha } from "@/lib/text";
import type { Answer, AnswerInput, Effect, Ruling } from "@/lib/types";
import { recordDecision } from "./decide";
import { takeAsLanded, takeAsReverted } from "./owners-word";
import { splitOrder } from "./refine";
import { addRevert, landedChange, revertToDeploy } from "./revert";

const RETRY: Ruling = { do: "retry" };

/**
 * Reads what an effect needs from git or the config, changes nothing, and returns the part that belongs in the answer's transaction.
 * That part returns a sentence on what happens now.
 */
export async function prepareEffect(
  chief: Chief,
  question: Question,
  effect: Effect,
  answer: Answer,
  reply: AnswerInput,
): Promise<(batch: Batch) => string> {
  const project = question.project ?? "";
  const orders = () => ordersOf(chief, question.id).map((id) => getOrder(chief, id));
  const forEachOpen = (done: string, change: (order: Order) => void) => {
    const open = orders().filter((order) => !order.closed);
    open.forEach(change);
    return `${done}: ${listOf(open.map((order) => order.id))}.`;
  };
  const rule = (ruling: Ruling, text = answer.text) => {
    ruleOnReleases(chief, question, ruling, text, chief.actor);
    ruleOnRuns(chief, question, ruling, text, chief.actor);
    return "Answered.";
  };

  switch (effect.do) {
    case "retry": {
      const deploys = question.breaksProduction && effect.from !== "accept";
      const reverted = deploys ? await revertToDeploy(chief, orders()) : null;
      return (batch) => {
        const said = rule(effect);
        return reverted ? `${said} ${addRevert(chief, batch, reverted).id} releases your revert.` : said;
      };
    }
    case "defer":
    case "allow":
    case "roll-back":
      return () => rule(effect);
    case "revise":
      return () =>
        rule(
          effect,
          question.kind === "agent-question"
            ? `Asked: ${question.question}\nAnswer: ${answerText(answer)}`
            : answer.text,
        );
    case "pass": {
      const message = checkOwnerText(reply.message);
      return () => {
        for (const { runId } of orders()) if (message && runId) updateRun(chief, runId, { message });
        return rule(effect);
      };
    }
    case "set-message": {
      const message = effect.by === "owner" ? answer.text : null;
      return () => {
        for (const { runId } of orders()) if (runId) updateRun(chief, runId, { message });
        return rule(RETRY, message ? null : answer.text);
      };
    }
    case "hold":
      return (batch) => forEachOpen("Held", (order) => applyTriageAction(chief, batch, order, { verdict: "hold" }));
    case "drop":
      return (batch) =>
        forEachOpen("Dropped", (order) => {
          if (effect.revertedIn && !order.reverts) takeAsReverted(chief, batch, order, effect.revertedIn);
          applyTriageAction(chief, batch, getOrder(chief, order.id), { verdict: "drop" });
        });
    case "skip-turn":
      return (batch) => forEachOpen("Skipped until its next turn", (order) => skipTurn(chief, batch, order, question));
    case "split":
      return (batch) =>
        orders()
          .map((order) => splitOrder(chief, batch, order, question, reply))
          .join(" ");
    case "keep-whole":
      return () =>
        forEachOpen("Kept as it is, neither approved nor held", (order) =>
          stopRun(chief, getRun(chief, order.runId ?? 0), chief.actor),
        );
    case "redo":
      return () => forEachOpen("To be built again", (order) => redo(chief, order, answer.text));
    case "in-main": {
      const { repo, main } = openProjectContext(chief, project, new AbortController().signal);
      if (effect.reworked)
        return () => forEachOpen("Taken to be in main", (order) => takeAsLanded(chief, order, null, main));
      const { tip } = await getBranch(repo, main);
      const lacking = orders().find((order) => {
        const run = latestRun(chief, order);
        return run?.head?.patch && run.base === tip;
      });
      if (lacking)
        throw new ChiefError(
          "refused",
          `${main} has no commit since ${lacking.id} began, so it cannot have that work. Merge it first.`,
        );
      return () => forEachOpen("Taken to be in main", (order) => takeAsLanded(chief, order, tip, main));
    }
    case "dismiss":
      return () => "Noted.";
    case "decide": {
      const decision = {
        decided: answerText(answer),
        dependents: effect.dependents,
        followUp: reply.followUp,
      };
      return (batch) =>
        orders()
          .map((order) => recordDecision(chief, batch, order, decision))
          .join(" ");
    }
    case "revert": {
      // The newest first, as it may build on the others.
      const isReverted = (run?: Run) => run && (run.revertedBy || revertOf(chief, run));
      const wanted = orders()
        .filter((order) => (effect.orders?.includes(order.id) ?? true) && !isReverted(latestRun(chief, order)))
        .sort((a, b) => (b.runId ?? 0) - (a.runId ?? 0));
      if (wanted.length === 0)
        throw new ChiefError("refused", "It is reverted already, or about to be. Choose another option.");
      const changes = await Promise.all(wanted.map((order) => landedChange(chief, order)));
      return (batch) => `Started ${listOf(changes.map((change) => addRevert(chief, batch, change).id))}.`;
    }
    case "set-check": {
      const set = (key: string, value: unknown) => (value ? [{ path: ["projects", project, key], value }] : []);
      const setup = settingsOf(chief.config(), project).setup ? undefined : effect.setup;
      return () => {
        const said = rule(RETRY, null);
        // Last, as the transaction cannot take it back.
        editConfig(chief.home, [...set("check", effect.command ?? answer.text), ...set("setup", setup)]);
        return `${said} The check of ${project} is now: ${effect.command ?? answer.text}`;
      };
    }
    case "grant": {
      const { setting, value } = effect.denial;
      const granted = settingsOf(chief.config(), project)[setting];
      const path = ["projects", project, setting];
      return () => {
        const said = rule(effect.next, [`The sandbox now allows ${value}.`, answer.text].filter(Boolean).join("\n\n"));
        if (!granted.includes(value)) editConfig(chief.home, [{ path, value: [...granted, value] }]);
        return said;
      };
    }
    case "declare-live": {
      const commit = effect.commit === undefined ? await namedCommit(chief, project, answer.text ?? "") : effect.commit;
      return () => {
        recordDeploy(chief, { project, kind: effect.unsure ? "unsure" : "declared", commit, phase: "accepted" });
        return rule(effect.next, null);
      };
    }
    case "rule-commits":
      return () => {
        ruleOnCommits(chief, chief.actor, project, effect.commits, effect.ruling);
        return rule(RETRY);
      };
    case "steps-done":
      return () => {
        for (const run of effect.runs.map((id) => getRun(chief, id))) {
          const summary = "You said that you have done its steps.";
          appendEntry(chief, run, { kind: "amended", stepsDone: true, summary }, run.flow.at(-1)?.name);
        }
        askForMergedSteps(chief, project, false);
        return rule(RETRY);
      };
    case "mend-main":
      return (batch) => {
        const task =
          "The check fails on main. Find the cause and mend it. Do not weaken or remove a test to get there.";
        const output = question.detail?.replace(/^/gm, "    ");
        const body = [task, answer.text, output].filter(Boolean).join("\n\n");
        const title = "Make the check pass on main";
        const fix = createOrder(chief, batch, { project, title, body, prio: "high", origin: "red main" });
        allowFixOnRedMain(chief, fix);
        startRun(chief, fix, chief.actor);
        return `Started ${fix.id}. The waiting orders go on once it has landed.`;
      };
    case "write-fix":
      return (batch) => {
        const title = `Fix what the release review found in ${listOf(effect.commits.map(shortSha), 3)}`;
        const body = clip([listFindings(effect.findings), answer.text].filter(Boolean).join("\n\n"), 50_000);
        const fix = createOrder(chief, batch, { project, title, body, prio: "high", origin: "release review" });
        ruleOnCommits(chief, chief.actor, project, effect.commits, "needs-fix", {
          fixOrder: fix.id,
          findings: effect.findings,
        });
        rule(RETRY, null);
        return `Added ${fix.id} as a dialog order. The waiting orders ship with it.`;
      };
  }
}

function redo(chief: Chief, order: Order, text: string | null): void {
  const old = latestRun(chief, order);
  if (old?.status !== "asking") return;
  stopRun(chief, old, chief.actor, "replaced");
  const run = startRun(
    chief,
    order,
    chief.actor,
    Object.values(FLOWS).find(({ name }) => name === old.flowName),
  );
  // The new run has the consent that the old one had, and no more.
  updateRun(chief, run.id, { covers: old.covers });
  if (text) appendEntry(chief, run, { kind: "ruling", ruling: RETRY, answers: "conflict", text });
}

async function namedCommit(chief: Chief, project: string, name: string): Promise<string> {
  const commit = await resolveCommit(openProjectContext(chief, project, new AbortController().signal).repo, name);
  if (!commit)
    throw new ChiefError("invalid", `${project} has no commit "${clip(name, 60)}". Give its hash, or a tag.`);
  return commit;
}
