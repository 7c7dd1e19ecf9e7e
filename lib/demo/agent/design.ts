import type { ReviewVerdict, RoleResult } from "@/lib/agents";
import type { designer, tester } from "@/lib/runner";
import { edit } from "./build";
import { type DemoCall, emitText, notesFile, orderOf, read, sectionOf } from "./call";

/** The first version has this many requirements and paragraphs, and each revision one more of both. */
const AT_FIRST = 2;

const requirementsSoFar = (call: DemoCall) => sectionOf(call, "requirements-and-design").match(/^\d+\. /gm)?.length;

export async function playDesigner(call: DemoCall): Promise<RoleResult<typeof designer>> {
  await emitText(call, "I will read the code, and settle what is asked before how.");
  await read(call, ["AGENTS.md"]);
  const { requirements = [orderOf(call).title], paragraphs = ["The demo's designer has no script for this order."] } =
    call.script.design ?? {};
  const count = (requirementsSoFar(call) ?? AT_FIRST - 1) + 1;
  return {
    status: "done",
    requirements: requirements.slice(0, count),
    design: paragraphs.slice(0, count).join("\n\n"),
  };
}

export async function playCritic(call: DemoCall): Promise<ReviewVerdict> {
  const { findings: all = [], counts = [] } = call.script.design ?? {};
  const count = counts[(requirementsSoFar(call) ?? 0) - AT_FIRST] ?? 0;
  await emitText(call, count ? `I have ${count} findings.` : "I find no gap.");
  const findings = all.slice(all.length - count).map(([layer, text]) => ({ severity: "medium" as const, layer, text }));
  return { verdict: count ? "object" : "pass", findings };
}

export async function playTester(call: DemoCall): Promise<RoleResult<typeof tester>> {
  const wantsNotes = `import { accessSync } from "node:fs";\n\naccessSync(${JSON.stringify(notesFile(call))});\n`;
  const { tests, covers } = call.script.design ?? {};
  await emitText(call, "I will write the tests, and none of the code.");
  await edit(call, tests ?? [[`test/${call.orderId.split("/").at(-1)}.test.js`, wantsNotes]]);
  return { status: "done", summary: "The tests fail until the change is made.", covers };
}
