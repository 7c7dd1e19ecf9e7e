"use client";

import Link from "next/link";
import type { GET } from "@/app/api/release/route";
import { useView } from "@/components/data/use-view";
import { Breadcrumb } from "@/components/log/breadcrumb";
import { ToneIcon } from "@/components/log/tone";
import { LiveStatus } from "@/components/projects/live";
import { QuestionCard } from "@/components/question/question-card";
import { FlowGraph } from "@/components/run/flow-graph";
import { Stages } from "@/components/run/stages";
import { Card } from "@/components/ui/card";
import { Inline } from "@/components/ui/inline";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { ErrorState } from "@/components/ui/states";
import { shortSha } from "@/lib/text";
import type { ReleaseView, Snapshot } from "@/lib/views";
import { CommitList } from "./commit-list";

export function ReleaseScreen({ first }: { first: Snapshot<ReleaseView> }) {
  const { data: release, error } = useView<typeof GET>("/api/release", { first, input: { release: first.data.id } });
  const { id, project, commit, question, live, waitsBecause } = release;
  return (
    <Page>
      <Breadcrumb
        facts={[`release ${id}`, commit && shortSha(commit), `started ${release.started}`, `cost ${release.cost}`]}
      />
      <PageHeader title={`Release ${id} of ${project}`} />
      <p role="status" aria-label="Release status" className="wrap-anywhere -mt-2 mb-5 flex gap-2 text-[15px]">
        <ToneIcon tone={release.tone} className="mt-1" />
        <span className="min-w-0">
          <span className="inline-block first-letter:uppercase">{release.outcome}.</span>{" "}
          <span className="text-soft">{waitsBecause && <Inline>{`It waits: ${waitsBecause}.`}</Inline>}</span>
        </span>
      </p>
      {error && <ErrorState message={error.message} className="mb-4" />}
      <div className="grid grid-cols-[minmax(0,1fr)] gap-6 xl:grid-cols-[minmax(0,1fr)_21rem]">
        <section aria-label="The flow" className="max-lg:order-1 xl:col-span-2">
          <FlowGraph nodes={release.nodes} />
        </section>
        <div className="flex flex-col gap-6">
          {question && (
            <Section title={question.pending ? "Answered" : "Needs you"}>
              <QuestionCard key={question.id} question={question} />
            </Section>
          )}
          <Section title="Steps">
            <Card className="p-3">
              <Stages stages={release.stages} asking={release.question !== null} withEvidence />
            </Card>
          </Section>
        </div>
        <div className="space-y-6 text-[13px]">
          <Section title="Orders">
            <ul aria-label="Orders" className="wrap-anywhere space-y-1.5">
              {release.orders.map(({ run, title, outcome }) => (
                <li key={run}>
                  <Link href={`/log/${run}`} prefetch={false} className="link">
                    {title}
                  </Link>
                  <span className="text-soft"> · {outcome}</span>
                </li>
              ))}
            </ul>
          </Section>
          {release.count > 0 && (
            <Section title="Commits">
              <CommitList label="Commits" commits={release.commits} count={release.count} />
            </Section>
          )}
          {live && (
            <Section title="Live now">
              <div className="wrap-anywhere">
                <LiveStatus live={live.release?.id === id ? { ...live, release: null } : live} main={release.main} />
              </div>
            </Section>
          )}
        </div>
      </div>
    </Page>
  );
}
