import { rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { type Adapter, badExit } from "./adapter";
import { withProgram } from "./program";
import { cost, readResultFile } from "./result-file";
import { resultSchema } from "./result-schema";

const priced = z.object({ costUsd: cost });

/** Any executable: the prompt on stdin, the result in a file. */
export const commandAgent: Adapter = async (call, program) => {
  const { agent } = call;
  const resultFile = join(call.scratch, "result.json");
  await rm(resultFile, { recursive: true, force: true });
  const argv = [program, ...agent.command.slice(1)];
  const schema = JSON.stringify(resultSchema(call.role));
  return {
    argv,
    env: { TMPDIR: call.scratch, CHIEF_RESULT: resultFile },
    stdin: `${call.prompt}\n\nWrite your result to the file ${resultFile} ($CHIEF_RESULT), as one JSON object with this schema:\n${schema}\n`,
    confinement: withProgram(call.confinement, agent, argv),
    async report(job) {
      const written = await readResultFile(resultFile, job.output);
      const costUsd = written.kind === "result" ? priced.safeParse(written.result).data?.costUsd : undefined;
      return { ending: badExit(job) ?? written, costUsd: costUsd ?? null };
    },
  };
};
