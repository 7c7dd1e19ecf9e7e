import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ClientContext,
  client,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type SessionUpdate,
} from "@agentclientprotocol/sdk";
import * as z from "zod";
import { lineSplitter, type Pipes } from "@/lib/process";
import { MINUTE } from "@/lib/text";
import { crash, type StreamSignal } from "../adapter";
import { cost } from "../result-file";
import type { AgentCall, AgentEnding } from "../types";
import { chooseModel, type Offers } from "./choices";
import type { AcpCli } from "./cli";
import { endingOfError, endingOfTurn, needsLogin } from "./endings";
import { answerPermission, cursorAnswers } from "./requests";
import { transcriptWriter } from "./updates";

const OF_THE_MODEL = ["agent_message_chunk", "tool_call"];
const aSession = z.object({ sessionId: z.string().min(1) });

/** Chief's side of one turn. It offers the agent no files and no terminal, so all work is done inside the sandbox. */
export class Conversation {
  /** `opening` is the making or loading of the session. */
  phase: "greeting" | "opening" | "turn" | "ended" = "greeting";
  session: string | null = null;
  failure: AgentEnding<never> | null = null;
  /** In USD, for the whole session. */
  spent: number | null = null;
  lastWords = "";
  /** What the session had cost before this call, as far as that is known. */
  private spentBefore: number | undefined;

  constructor(
    private readonly call: AgentCall,
    private readonly prompt: string,
    private readonly cli: AcpCli | null,
    private readonly onCommandOutput: (text: string) => void,
  ) {
    this.spentBefore = call.resume ? undefined : 0;
  }

  async run({ stdin, stdout, print }: Pipes, signal: (signal: StreamSignal) => void): Promise<void> {
    const transcript = transcriptWriter(print, this.call.secrets, this.onCommandOutput);
    const app = client({ name: "chief" })
      .onNotification("session/update", ({ params: { sessionId, update } }) => {
        if (sessionId === (this.session ?? this.call.resume)) signal(this.noteCost(update));
        // Before the turn, these replay a conversation that is in an earlier log.
        if (this.phase !== "turn") return;
        transcript.update(update);
        if (OF_THE_MODEL.includes(update.sessionUpdate)) signal("replied");
        if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text")
          this.lastWords = update.content.text;
      })
      .onRequest("session/request_permission", ({ params: { toolCall, options } }) => ({
        outcome: answerPermission({ toolCall: transcript.tool(toolCall, true), options }, this.call),
      }));
    // The SDK answers every other request with "method not found".
    for (const [method, outcome] of Object.entries(cursorAnswers(this.call)))
      app.onRequest(method, z.unknown(), ({ params }) => {
        transcript.add({ kind: "tool-call", tool: method, text: JSON.stringify(params ?? {}) });
        transcript.add({
          kind: "tool-result",
          text: `Chief's answer: ${Object.values(outcome).join(". ")}`,
          failed: false,
        });
        return { outcome };
      });

    const stream = ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>);
    const connection = app.connect(stream);
    const beforeProtocol = lineSplitter((line) => {
      if (this.phase !== "greeting" || line.startsWith("{")) return;
      print(line);
      if (!this.cli?.loginPrompt?.test(line)) return;
      this.failure = { kind: "login", detail: `Its login was not accepted. ${this.cli.loginFix}` };
      connection.close();
    });
    stdout.on("data", (chunk) => beforeProtocol.push(String(chunk)));

    try {
      await this.takeTurn(connection.agent);
    } catch (error) {
      this.failure ??= endingOfError(error);
    }
    transcript.flush();
    connection.close();
    stdin.end();
    signal("finished");
  }

  private async takeTurn(agent: ClientContext): Promise<void> {
    const greeting = await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
    if (greeting.protocolVersion !== PROTOCOL_VERSION) {
      const detail = `It speaks version ${greeting.protocolVersion} of the Agent Client Protocol, and Chief version ${PROTOCOL_VERSION}. Update the older one.`;
      this.failure = { kind: "not-started", detail };
      return;
    }
    this.phase = "opening";
    const { resume, cwd } = this.call;
    const { loadSession, sessionCapabilities } = greeting.agentCapabilities ?? {};
    const method = !resume ? "session/new" : sessionCapabilities?.resume ? "session/resume" : "session/load";
    if (method === "session/load" && !loadSession) return;
    const open = () => agent.request<Offers | null>(method, { cwd, mcpServers: [], sessionId: resume });
    const offers = await open().catch((error) => this.authenticate(agent, error).then(open));
    const sessionId = resume ?? aSession.safeParse(offers).data?.sessionId;
    if (!sessionId) {
      this.failure = crash("no result", "The agent did not name the session that it made.");
      return;
    }
    await chooseModel(agent, sessionId, offers ?? {}, this.call);

    this.phase = "turn";
    this.session = sessionId;
    const { stopReason } = await agent.request("session/prompt", {
      sessionId,
      prompt: [{ type: "text", text: this.prompt }],
    });
    this.phase = "ended";
    this.failure = endingOfTurn(stopReason);
  }

  /** Only by a method that takes up a stored login. Any other may open a browser, or sign the owner out. */
  private async authenticate(agent: ClientContext, refusal: unknown): Promise<void> {
    const methodId = this.cli?.authMethod;
    if (!methodId || !needsLogin(refusal)) throw refusal;
    const request = agent.request("authenticate", { methodId }).then(() => true);
    // If the stored login does not work, it waits for a person.
    const patience = sleep(Math.min(MINUTE, this.call.silenceMs / 2), false, { ref: false });
    if (!(await Promise.race([request, patience]))) throw RequestError.authRequired();
  }

  private noteCost(update: SessionUpdate): StreamSignal {
    if (update.sessionUpdate !== "usage_update" || update.cost?.currency !== "USD") return undefined;
    // An agent reports 0 for a model whose price it does not know.
    const amount = cost.safeParse(update.cost.amount).data;
    if (!amount) return undefined;
    this.spentBefore ??= amount;
    if (this.phase !== "turn") return undefined;
    this.spent = amount;
    return amount - this.spentBefore >= this.call.capUsd ? "capped" : undefined;
  }
}
