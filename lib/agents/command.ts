import * as z from "zod";
import { type Adapter, badExit } from "./adapter";
import { withProgram } from "./program";
import { cost, resultByFile } from "./result-file";

const priced = z.object({ costUsd: cost });

/** Any executable: the prompt on stdin, the result in a file. */
export const commandAgent: Adapter = async (call, program) => {
  const result = await resultByFile(call);
  const argv = [program, ...call.agent.command.slice(1)];
  return {
    argv,
    env: { TMPDIR: call.scratch, ...result.env },
    stdin: result.prompt,
    confinement: call.confinement ? withProgram(call.confinement, call.agent, argv) : undefined,
    async report(job) {
      const written = await result.read(job.output);
      const costUsd = written.kind === "result" ? priced.safeParse(written.result).data?.costUsd : undefined;
      return { ending: badExit(job) ?? written, costUsd: costUsd ?? null };
    },
  };
};
