"use client";

import Link from "next/link";
import { useState } from "react";
import { Card } from "@/components/ui/card";
import { cx } from "@/components/ui/cx";
import { countOf } from "@/lib/text";
import type { LaneRun, NightView, Tone } from "@/lib/views";
import { TONES } from "./tone";

const COLUMNS = "grid grid-cols-[5.75rem_1fr] gap-x-3";

const KEY_WORDS: Partial<Record<Tone, string>> = { pass: "done", objection: "objection or failure" };
const PAST_WORDS: Partial<Record<Tone, string>> = { question: "asked you", waiting: "not finished" };

/** A night as a timeline, a lane per project. `night` comes from `readNight`. */
export function NightLanes({ night, most = 10 }: { night: NightView; most?: number }) {
  const [all, setAll] = useState(false);
  const { lanes, axis, cutAt } = night;
  const shown = all ? lanes : lanes.slice(0, most);
  const tones = new Set(shown.flatMap((lane) => lane.runs.map((run) => run.tone)));
  return (
    <Card className="px-4 py-3">
      {lanes.length === 0 && <p className="py-3 text-center text-soft">Nothing ran.</p>}
      <ul aria-label="Runs by project">
        {shown.map(({ project, runs }) => (
          <li key={project} className={cx(COLUMNS, "items-center")}>
            <span title={project} className="truncate font-mono text-soft text-xs">
              {project}
            </span>
            <div className="border-b">
              {[...new Set(runs.map(({ track }) => track))].map((track) => (
                <div key={track} className="relative h-6 not-first:-mt-2">
                  {runs.map((run) => run.track === track && <Bars key={run.run} run={run} axis={axis} />)}
                </div>
              ))}
            </div>
          </li>
        ))}
      </ul>
      {lanes.length > 0 && (
        <div aria-hidden className={cx(COLUMNS, "mt-1.5 font-mono text-[11px] text-soft")}>
          <div className="relative col-start-2 h-4">
            {axis.ticks.map((tick, index) => {
              const position = `${(100 * index) / (axis.ticks.length - 1)}%`;
              return (
                <span key={position} className="absolute" style={{ left: position, translate: `-${position}` }}>
                  {tick}
                </span>
              );
            })}
          </div>
        </div>
      )}
      <div className="mt-1.5 flex flex-wrap items-center gap-x-4 gap-y-1 text-soft text-xs empty:hidden">
        {[...tones].some((tone) => tone !== "pass") &&
          [...tones].sort().map((tone) => (
            <span key={tone} className="inline-flex items-center gap-1.5">
              <span className={cx("w-3.5 rounded-[3px]", TONES[tone].bar)} />
              {(night.over && PAST_WORDS[tone]) || (KEY_WORDS[tone] ?? TONES[tone].word)}
            </span>
          ))}
        {cutAt && <span>Too many runs to draw: these are the ones since {cutAt}.</span>}
        {lanes.length > shown.length && (
          <button type="button" onClick={() => setAll(true)} className="link ml-auto">
            Show {countOf(lanes.length - shown.length, "more project")}
          </button>
        )}
      </div>
    </Card>
  );
}

function Bars({ run, axis }: { run: LaneRun; axis: NightView["axis"] }) {
  const percent = (ms: number) => `${((100 * ms) / (axis.end - axis.start)).toFixed(2)}%`;
  const label = `${run.title}: ${run.outcome}`;
  return run.workPeriods.map(({ start, end }) => (
    <Link
      key={start}
      href={`/log/${run.run}`}
      prefetch={false}
      aria-label={label}
      title={label}
      data-tone={run.tone}
      className={cx(
        "absolute inset-y-0 my-auto min-w-2 rounded-[3px] ring-1 ring-card hover:z-20 hover:ring-ink",
        run.tone !== "pass" && "z-10",
        TONES[run.tone].bar,
      )}
      style={{ left: `min(${percent(start - axis.start)}, 100% - 8px)`, width: percent(end - start) }}
    />
  ));
}
