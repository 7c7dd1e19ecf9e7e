"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import type { GET } from "@/app/api/log/route";
import { useView } from "@/components/data/use-view";
import { useCommands } from "@/components/shell/commands";
import { Button, ButtonLink } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { EmptyState, ErrorState } from "@/components/ui/states";
import { countOf } from "@/lib/text";
import type { LogQuery, LogView, Snapshot } from "@/lib/views";
import { NightLanes } from "./night-lanes";
import { describeOutcomes } from "./outcomes";
import { RunRows } from "./run-rows";
import { Trend } from "./trend";

/** More than one night ever shows. */
const ALL_ROWS = 2000;

export function LogScreen({ first, query }: { first: Snapshot<LogView>; query: LogQuery }) {
  const router = useRouter();
  const [all, setAll] = useState(false);
  const short = useView<typeof GET>("/api/log", { input: query, first });
  const long = useView<typeof GET>("/api/log", { input: { ...query, rows: ALL_ROWS }, enabled: all });
  const log = (all && long.data) || short.data;
  const error = short.error ?? long.error;
  const { day, night, earlier, later } = log;
  const go = (change: LogQuery) => {
    const given = Object.entries({ ...query, ...change }).flatMap(([name, value]) =>
      value ? [[name, `${value}`]] : [],
    );
    router.push(`/log?${new URLSearchParams(given)}`);
  };
  const goTo = (date: string | null) => () => date && go({ night: date });
  useCommands("Night log", [
    { title: "Earlier night", keys: ["["], run: goTo(earlier), disabled: !earlier },
    { title: "Later night", keys: ["]"], run: goTo(later), disabled: !later },
  ]);
  const never = night.lanes.length === 0 && !earlier && !later && log.open.length === 0;

  return (
    <Page>
      <PageHeader title="Night log">
        {(!never || query.project) && (
          <>
            <div className="w-40 max-sm:flex-1">
              <Select
                aria-label="Project"
                value={query.project ?? ""}
                onChange={(event) => go({ project: event.target.value })}
              >
                <option value="">All projects</option>
                {[...new Set([...log.projects, ...(query.project ? [query.project] : [])])].map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
            </div>
            <Button onClick={goTo(earlier)} disabled={!earlier} aria-keyshortcuts="[">
              <ChevronLeft size={15} /> Earlier
            </Button>
            <Button onClick={goTo(later)} disabled={!later} aria-keyshortcuts="]">
              Later <ChevronRight size={15} />
            </Button>
          </>
        )}
      </PageHeader>
      {error && <ErrorState message={error.message} className="mb-4" />}
      {never ? (
        <EmptyState
          title={query.project ? `Nothing has run in ${query.project} yet.` : "Nothing has run yet."}
          action={<ButtonLink href="/queue">Go to the queue</ButtonLink>}
        >
          Approve an order, and each night shows here: what ran, what it cost, and the evidence that it is done.
        </EmptyState>
      ) : (
        <div className="space-y-7">
          <Section title={`Night of ${day.name} and the day after · cost ${night.cost}`}>
            <NightLanes night={night} />
            <p className="mt-2 text-soft empty:hidden">{describeOutcomes(night.outcomes)}</p>
          </Section>
          {log.rows.length > 0 && (
            <Section title="Runs">
              <RunRows label="Runs" rows={log.rows} />
              {log.moreRows > 0 && (
                <Button className="mt-3" disabled={long.isLoading} onClick={() => setAll(true)}>
                  Show {countOf(log.moreRows, "more run")}
                </Button>
              )}
            </Section>
          )}
          {log.open.length > 0 && (
            <Section title="Open runs from other nights">
              <RunRows label="Open runs" rows={log.open} />
              {log.moreOpen > 0 && <p className="mt-2 text-soft">And {log.moreOpen} more, which the queue lists.</p>}
            </Section>
          )}
          <Trend project={query.project} onPick={(date) => go({ night: date })} />
        </div>
      )}
    </Page>
  );
}
