import type { ReviewVerdict, RoleResult } from "@/lib/agents";
import type { Role } from "@/lib/config";
import type { advisor, planner } from "@/lib/runner";
import { CHECK } from "../projects/index";
import { playBuilder } from "./build";
import { type DemoCall, draftOf, emitText, flawsLeft, notesFile, orderOf, read, sectionOf } from "./call";
import { playCritic, playDesigner, playTester } from "./design";

/** Plays one role, and names a made-up cost that is the same for the same order. */
export async function playRole(role: Role, call: DemoCall): Promise<object & { costUsd: number }> {
  const spread = [...call.orderId].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % 60;
  const cents = role === "builder" ? 45 + spread : 12 + Math.round(spread / 4);
  return { ...(await play(role, call)), costUsd: cents / 100 };
}

function play(role: Role, call: DemoCall): Promise<object> {
  switch (role) {
    case "builder":
      return playBuilder(call);
    case "designer":
      return playDesigner(call);
    case "design-critic":
      return playCritic(call);
    case "tester":
      return playTester(call);
    case "planner":
      return plan(call);
    case "plan-reviewer":
      return emitText(call, "Each requirement has a step, and the files are the right ones.").then(() => ({
        rating: "safe",
        findings: [],
      }));
    case "advisor":
      return advise(call);
    case "reporter":
      return report(call);
    case "refiner":
      return refine(call);
    default:
      return review(role, call);
  }
}

async function review(role: Role, call: DemoCall): Promise<ReviewVerdict> {
  await emitText(call, "I will read the changed files against the order and the briefing.");
  await read(
    call,
    [...call.prompt.matchAll(/^\+\+\+ b\/(.+)$/gm)].flatMap(([, file]) => file ?? []),
  );
  const findings = flawsLeft(call)
    .filter(({ foundBy }) => foundBy === role)
    .map(({ severity, text, file, line }) => ({ severity, text, file, line }));
  const objects = findings.some(({ severity }) => severity !== "low");
  await emitText(call, objects ? "This cannot go in as it is." : "Nothing here stands in the way.");
  return { verdict: objects ? "object" : "pass", findings };
}

async function plan(call: DemoCall): Promise<RoleResult<typeof planner>> {
  const { title, body } = orderOf(call);
  const ownerRequest = sectionOf(call, "from-the-owner");
  const scripted = [...new Set([...(call.script.design?.tests ?? []), ...draftOf(call)].map(([file]) => file))];
  const impact = scripted.length ? scripted : [notesFile(call)];
  await emitText(call, "I will read the code first, and change nothing.");
  await read(call, ["AGENTS.md", ...impact]);
  return {
    status: "done",
    rating: "safe",
    plan: {
      understanding: `${title}. ${body}`,
      assumptions: [
        "[verified] The project's tests are in test/, one file per subject.",
        "[unverified] Nothing outside this repo depends on the files that change.",
        ...(ownerRequest ? [`[verified] You asked for this: ${ownerRequest}`] : []),
      ],
      impact,
      successCriteria: [CHECK],
      steps: impact.map((file) => ({
        step: file.startsWith("test/") ? `Cover the new behaviour in ${file}.` : `Make the change in ${file}.`,
        verify: `${CHECK} passes.`,
      })),
    },
  };
}

async function advise(call: DemoCall): Promise<RoleResult<typeof advisor>> {
  const given = sectionOf(call, "options").split("\n").filter(Boolean);
  const options = given.length ? given : ["Go ahead", "Leave it"];
  await read(call, ["AGENTS.md"]);
  const recommendation =
    call.script.advice ?? `${options[0]}. The demo's advisor has no script for this, so it takes the first.`;
  await emitText(call, recommendation);
  return { options, recommendation };
}

async function report(call: DemoCall): Promise<object> {
  await emitText(call, "I will measure first, and change nothing that lasts.");
  await read(call, ["AGENTS.md"]);
  return { status: "done", report: call.script.report ?? "The demo's reporter has no script for this question." };
}

async function refine(call: DemoCall): Promise<object> {
  await read(call, ["AGENTS.md"]);
  const { title } = orderOf(call);
  const body = "The demo's refiner has no script for this order.\n\nDone when: the check passes.";
  const orders = [
    { title: `Prepare: ${title}`, body, after: [] },
    { title: `Finish: ${title}`, body, after: [0] },
  ];
  return call.script.refinement ?? { questions: [], orders };
}
