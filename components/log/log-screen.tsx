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
import { describeOutcomes } from "@/lib/display";
import { countOf } from "@/lib/text";
import type { LogPart, LogQuery, LogView, Snapshot } from "@/lib/views";
import { NightLanes } from "./night-lanes";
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
  const { day, night, dayAfter, earlier, later } = log;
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
  const never = isEmpty(night) && isEmpty(dayAfter) && !earlier && !later && log.open.length === 0;
  const showsNight = !isEmpty(night) || isEmpty(dayAfter);
  const showMore = { disabled: long.isLoading, onClick: () => setAll(true) };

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
          {showsNight && <Part title={`Night of ${day.name}`} part={night} more={showMore} />}
          {!isEmpty(dayAfter) && (
            <Part
              title={showsNight ? "The day after" : `The day after the night of ${day.name}`}
              part={dayAfter}
              more={showMore}
            />
          )}
          {log.open.length > 0 && (
            <Section title="Still open from earlier nights">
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

const isEmpty = ({ rows, others }: LogPart) => rows.length + others.length === 0;

function Part({ title, part, more }: { title: string; part: LogPart; more: { disabled: boolean; onClick(): void } }) {
  return (
    <Section
      title={`${title} · cost ${part.cost}`}
      aside={part.over && !isEmpty(part) && <span className="shrink-0 text-soft text-xs">As it stood at its end</span>}
    >
      {(part.lanes.length > 0 || isEmpty(part)) && <NightLanes night={part} />}
      <p className="mt-2 mb-4 text-soft empty:hidden">{describeOutcomes(part.outcomes, part.over)}</p>
      {!isEmpty(part) && <RunRows label="Runs" rows={part.rows} others={part.others} over={part.over} />}
      {part.more.runs > 0 && (
        <Button className="mt-3" {...more}>
          Show {countOf(part.more.runs, "more run")} · cost {part.more.cost}
        </Button>
      )}
    </Section>
  );
}
