import * as z from "zod";
import { pickEnv } from "@/lib/process";
import { type Adapter, badExit, crash } from "./adapter";
import { withProgram } from "./program";
import { cost, resultByFile } from "./result-file";

const inWorktree = z.string().refine((path) => path !== "" && !/^\/|(^|\/)\.\.?(\/|$)/.test(path));

/** What a wrapper may add to any role's result. */
const extras = z.object({
  costUsd: cost.nullable().catch(null),
  refusedEdits: z.array(z.object({ path: inWorktree, text: z.string() })).default([]),
});

/** Any executable: the prompt on stdin, the result in a file. */
export const commandAgent: Adapter = async (call, program) => {
  const result = await resultByFile(call);
  const argv = [program, ...call.agent.command.slice(1)];
  const own = [...Object.keys(call.agent.env), ...call.agent.passEnv];
  return {
    argv,
    // Its commands can only inherit the project's variables. The agent's own come first.
    env: { ...call.extras?.env, ...pickEnv(call.env, own), TMPDIR: call.scratch, ...result.env },
    stdin: result.prompt,
    confinement: call.confinement ? withProgram(call.confinement, call.agent, argv) : undefined,
    async report(job) {
      const written = await result.read(job.output);
      const added = written.kind === "result" ? extras.safeParse(written.result) : undefined;
      const unreadable = added?.error && crash("unreadable result", z.prettifyError(added.error));
      return { ending: badExit(job) ?? unreadable ?? written, ...added?.data };
    },
  };
};
