import { type Denial, type JobResult, pickEnv } from "@/lib/process";
import { addDenials, denialsOfCommand } from "@/lib/sandbox";
import { type Adapter, badExit, crash, NotLoggedIn } from "../adapter";
import { resultByFile } from "../result-file";
import { commandVariables } from "../shell";
import type { AgentCall, AgentEnding } from "../types";
import type { AcpCli } from "./cli";
import { knownCli } from "./clis";
import { prepareHome } from "./home";

const NO_TURN = "The agent ended before its turn did. Its `command` must make it speak the Agent Client Protocol.";

/** The project's variables are for commands, and should not steer the CLI. Where commands can only inherit them, the agent's own come first. */
async function projectVariables(call: AgentCall, cli: AcpCli | null): Promise<Record<string, string>> {
  const shell = cli?.usesBashOnPath && (await commandVariables(call));
  if (shell) return { PATH: `${shell.folder}:${call.env.PATH}` };
  return { ...call.extras?.env, ...pickEnv(call.env, [...Object.keys(call.agent.env), ...call.agent.passEnv]) };
}

/** Any program that speaks the Agent Client Protocol. It runs its tools itself, so the whole process is confined. */
export const acpAgent: Adapter = async (call, program) => {
  const cli = knownCli(call.agent);
  if (cli && call.confinement && !cli.login(call.env).found)
    throw new NotLoggedIn(`Chief found no login that it can take into the sandbox. ${cli.loginFix}`);
  const argv = [program, ...call.agent.command.slice(1)];
  const home = call.confinement && (await prepareHome(call, call.confinement, cli, argv));
  const result = await resultByFile(call);
  // Most owners never call such an agent, and their dispatcher need not load the SDK.
  const { Conversation } = await import("./conversation");
  const denials: Denial[] = [];
  const onOutput = (text: string) => home && addDenials(denials, denialsOfCommand(text, home.confinement, call.id));
  // A file tool does not expand variables.
  const prompt = `${result.prompt}$CHIEF_RESULT is ${result.env.CHIEF_RESULT}\n`;
  const conversation = new Conversation(call, prompt, cli, onOutput);

  const isLost = () => {
    const { phase, failure } = conversation;
    return phase === "opening" && (failure === null || failure.kind === "crash");
  };
  // The program is a server, so how it exits once its turn has ended says nothing about the turn.
  const endingOf = async (job: JobResult): Promise<AgentEnding<unknown>> =>
    conversation.failure ??
    (conversation.phase === "ended"
      ? result.read(job.output)
      : (badExit(job) ?? crash("no result", `${job.output}\n${NO_TURN}`)));

  return {
    argv,
    env: {
      ...(await projectVariables(call, cli)),
      ...cli?.env(call),
      ...home?.env,
      TMPDIR: call.scratch,
      ...result.env,
    },
    stdin: (pipes, signal) => conversation.run(pipes, signal),
    confinement: home?.confinement,
    async report(job) {
      const ending = await endingOf(job);
      // The program itself may have been refused a file that it needs to start.
      if (conversation.session === null) onOutput(job.output);
      return {
        ending: cli && ending.kind !== "result" ? await cli.explain(ending, conversation.lastWords, call) : ending,
        given: await result.read("").then((written) => (written.kind === "result" ? written.result : undefined)),
        costUsd: conversation.spent,
        costIsCumulative: true,
        denials: denials.filter(
          ({ setting, value }) => setting !== "network" || !job.denials.some((known) => known.value === value),
        ),
        session: conversation.session ?? (isLost() && job.ending.kind !== "cancelled" ? null : call.resume),
      };
    },
    lostSession: ({ ending }) => (ending.kind === "exit" || ending.kind === "signal") && isLost(),
  };
};
