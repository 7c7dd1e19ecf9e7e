"use client";

import Link from "next/link";
import type { GET } from "@/app/api/run/route";
import { useView } from "@/components/data/use-view";
import { Breadcrumb } from "@/components/log/breadcrumb";
import { ToneIcon } from "@/components/log/tone";
import { QuestionCard } from "@/components/question/question-card";
import { Attachments } from "@/components/queue/attachments";
import { Card } from "@/components/ui/card";
import { Inline } from "@/components/ui/inline";
import { Markdown } from "@/components/ui/markdown";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { ErrorState } from "@/components/ui/states";
import type { RunView, Snapshot } from "@/lib/views";
import { BuilderNotes } from "./builder-notes";
import { RunChanges } from "./change";
import { Controls } from "./controls";
import { DesignRounds } from "./design";
import { DesignGate } from "./design-gate";
import { FlowGraph } from "./flow-graph";
import { GateOne } from "./gate-one";
import { GateTwo } from "./gate-two";
import { NextGate } from "./next-gate";
import { NoteForm } from "./note";
import { Fold } from "./output";
import { OwnerSetup } from "./owner-setup";
import { PlanSections } from "./plan";
import { Preview } from "./preview";
import { Proof } from "./proof";
import { PullRequest } from "./pull-request";
import { Report } from "./report";
import { Stages } from "./stages";
import { Transcript } from "./transcript";

export function RunScreen({ first }: { first: Snapshot<RunView> }) {
  const { data: run, error } = useView<typeof GET>("/api/run", { first, input: { run: first.data.id } });
  const { order, gate, plan, handoff } = run;
  return (
    <Page>
      <Breadcrumb
        facts={[`run ${run.id}`, order.id, `${run.mode}, ${run.flow}`, `started ${run.started}`, `cost ${run.cost}`]}
      />
      <PageHeader title={order.title}>
        <Controls run={run} />
      </PageHeader>
      <RunStatusLine run={run} />
      {error && <ErrorState message={error.message} className="mb-4" />}
      {/* On a phone the flow is tall, so it follows what needs the owner. */}
      <div className="grid grid-cols-[minmax(0,1fr)] gap-6 xl:grid-cols-[minmax(0,1fr)_21rem]">
        {run.nodes.length > 1 && (
          <section aria-label="The flow" className="max-lg:order-1 xl:col-span-2">
            <FlowGraph nodes={run.nodes} />
          </section>
        )}
        <div className="flex flex-col gap-6">
          {run.nextGate && <NextGate {...run.nextGate} />}
          <RunQuestion run={run} />
          {run.report && <Report run={run} report={run.report} />}
          {gate?.gate !== "final" && <BuilderNotes notes={run} />}
          <PullRequest pr={run.pr} />
          <Proof run={run} />
          {run.design && gate?.gate !== "plan" && (
            <Section title="Design">
              <Card className="p-4">
                <DesignRounds design={run.design} />
              </Card>
            </Section>
          )}
          {gate?.gate !== "final" && <Preview run={run} />}

          {gate?.gate !== "final" && <RunChanges run={run} />}
          <Transcript run={run.id} jobs={run.jobs} working={run.status === "working"} />
          {run.jobs.length === 0 && !run.question && !run.shown && (
            <p className="text-soft">No agent has been called yet.</p>
          )}
        </div>
        <div className="space-y-6 max-lg:order-2">
          <NoteForm order={order.id} offered={run.can.note} />
          <Section title="Stages">
            <Stages stages={run.stages.filter(({ release }) => release === null)} asking={run.question !== null} />
          </Section>
          <Section title="Background">
            <div className="space-y-2 text-[13px]">
              <Fold title="The order, as it reads now" open={order.body.length < 400}>
                <p className="wrap-anywhere whitespace-pre-wrap leading-relaxed">{order.body || order.title}</p>
                <Attachments field={order.fields.attach} />
              </Fold>
              {plan && !run.design && gate?.gate !== "plan" && (
                <Fold title="The plan">
                  <PlanSections plan={plan} />
                </Fold>
              )}
              <OwnerSetup setups={run.setups} />
              {handoff && (
                <Fold
                  title={run.status === "working" ? "Handoff from its last stop" : "Handoff"}
                  open={run.status === "stopped"}
                >
                  <Markdown>{handoff}</Markdown>
                </Fold>
              )}
            </div>
          </Section>
        </div>
      </div>
    </Page>
  );
}

function RunStatusLine({ run }: { run: RunView }) {
  const { order, isLatest, status } = run;
  const explains =
    isLatest &&
    status !== "done" &&
    status !== "working" &&
    !run.question &&
    !run.can.release &&
    run.revertRun === null &&
    order.next.toLowerCase() !== `${run.outcome}.`.toLowerCase();
  return (
    <p role="status" aria-label="Run status" className="wrap-anywhere -mt-2 mb-5 flex gap-2 text-[15px]">
      <ToneIcon tone={run.tone} className="mt-1" />
      <span className="min-w-0">
        <span className="inline-block first-letter:uppercase">{run.outcome}.</span>{" "}
        <span className="text-soft">
          {explains && <Inline>{order.next}</Inline>}
          {isLatest && run.revertRun !== null && (
            <Link href={`/log/${run.revertRun}`} prefetch={false} className="link">
              Open that run
            </Link>
          )}
          {!isLatest && order.run !== null && (
            <Link href={`/log/${order.run}`} prefetch={false} className="link">
              Open this order's latest run
            </Link>
          )}
        </span>
      </span>
    </p>
  );
}

function RunQuestion({ run }: { run: RunView }) {
  const { gate, question } = run;
  if (!question) return null;
  if (gate?.gate === "plan" && run.design)
    return <DesignGate key={question.id} run={run.id} design={run.design} question={question} />;
  if (gate?.gate === "plan") return <GateOne key={question.id} gate={gate} question={question} />;
  if (gate) return <GateTwo key={`${question.id} ${gate.commit}`} run={run} gate={gate} question={question} />;
  return (
    <Section title={question.pending ? "Answered" : "Needs you"}>
      <QuestionCard key={question.id} question={{ ...question, runs: [run.id] }} />
    </Section>
  );
}
