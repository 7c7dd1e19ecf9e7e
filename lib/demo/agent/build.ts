import { execFileSync } from "node:child_process";
import type { RoleResult } from "@/lib/agents";
import type { builder } from "@/lib/runner";
import { applyDemoEdit } from "../edit";
import type { DemoEdit } from "../types";
import { type DemoCall, draftOf, emitText, flawsLeft, notesFile, orderOf, read, sectionOf, useTool } from "./call";

export async function playBuilder(call: DemoCall): Promise<RoleResult<typeof builder>> {
  const { question, followUp, summary, subject, caveats, ownerSteps } = call.script;
  if (call.prompt.includes("Earlier work on this order is already in the working directory")) return revise(call);

  const rehearsed = /^Run this command with your shell tool: git .* > (rehearsal-\w+\.txt)$/m.exec(call.prompt)?.[1];
  if (rehearsed) {
    const commit = execFileSync("git", ["log", "-1", "--format=%h"], { cwd: call.folder, encoding: "utf8" });
    await edit(call, [[rehearsed, commit]]);
    return done(call, `Wrote ${rehearsed}.`);
  }

  await emitText(call, "I will read the briefing and the code that this touches.");
  await read(call, ["AGENTS.md", ...draftOf(call).map(([file]) => file)]);
  if (question && !sectionOf(call, "from-the-owner")) {
    const options = Object.keys(question.options);
    await emitText(call, `The order leaves something open. ${question.why}`);
    return { status: "question", question: question.text, options, recommendation: `${options[0]}. ${question.why}` };
  }
  const changed = await edit(call, draftOf(call));
  if (changed.length)
    return {
      ...(await done(call, summary ?? `Changed ${changed.join(" and ")}.`)),
      subject,
      caveats,
      ownerSteps,
      followUps: followUp && [followUp],
    };

  const { title, body } = orderOf(call);
  await edit(call, [[notesFile(call), `# ${title}\n\n${body}\n`]]);
  return done(call, `The demo's agent has no script for this order, so it wrote it down in ${notesFile(call)}.`);
}

async function revise(call: DemoCall): Promise<RoleResult<typeof builder>> {
  const flaw = flawsLeft(call).find(({ fix }) => fix);
  if (flaw?.fix) {
    await emitText(call, `I will fix this: ${flaw.text}`);
    const due = flaw.round ? flawsLeft(call).filter(({ round }) => round === flaw.round) : [flaw];
    await edit(
      call,
      due.map(({ file, at, fix = at }) => [file, at, fix]),
    );
    return done(call, due.length > 1 ? `Fixed ${due.length} findings.` : `Fixed line ${flaw.line} of ${flaw.file}.`);
  }
  const { comment } = call.script;
  if (comment && (await edit(call, [[comment.file, comment.code, comment.fix]])).length)
    return done(call, `Changed line ${comment.line} of ${comment.file}, as you asked.`);
  const ownerRequest = sectionOf(call, "from-the-owner") || sectionOf(call, "fix-this");
  await edit(call, [[notesFile(call), `## Asked for\n\n${ownerRequest}\n\n`]]);
  return done(call, `The demo's agent has no script for this change, so it wrote it down in ${notesFile(call)}.`);
}

/** Returns the files that changed. */
export async function edit(call: DemoCall, edits: DemoEdit[]): Promise<string[]> {
  const changed = new Set<string>();
  for (const each of edits) {
    if (!applyDemoEdit(call.folder, each)) continue;
    changed.add(each[0]);
    await useTool(call, each.length === 2 ? "Write" : "Edit", each[0], each.at(-1) || "Removed.");
  }
  return [...changed];
}

async function done(call: DemoCall, summary: string) {
  await emitText(call, summary);
  return { status: "done", summary } as const;
}
