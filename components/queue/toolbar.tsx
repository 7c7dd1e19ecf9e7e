import { ArrowDownUp, Eraser, ListFilter } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { cx } from "@/components/ui/cx";
import { Input, Select } from "@/components/ui/field";
import { Kbd } from "@/components/ui/kbd";
import { type Filter, VIEWS, writeFilter } from "@/lib/display";
import { count } from "@/lib/text";
import { ARTS, PRIOS } from "@/lib/types";
import { PENS } from "./pens";
import type { Desk } from "./use-desk";

export const SEARCH_ID = "queue-search";

export const VIEW_NAMES: Record<Filter["view"], string> = {
  all: "All",
  unmarked: "To approve",
  sweep: "Sweep",
  closed: "Closed",
};

function noteOn({ queue, filter, sheet }: Desk): string {
  const all = count(queue.open, "order");
  if (!writeFilter(filter) || !queue.complete) return `${all} · ${count(queue.projects.length, "project")}`;
  if (filter.view === "closed") return `the latest ${sheet.rows.length} done or dropped`;
  return `${sheet.rows.length} of ${all}${filter.view === "sweep" ? " · new, or untouched for days" : ""}`;
}

export function Toolbar({ desk }: { desk: Desk }) {
  const { filter, setFilter } = desk;
  const filtered = Boolean(filter.project || filter.art || filter.prio);
  const [opened, setOpened] = useState(false);
  // A phone has room for the search and the views only when they are asked for.
  const tucked = !opened && !writeFilter(filter) && "max-sm:hidden";
  const choices = { project: desk.queue.projects.map(({ name }) => name), art: ARTS, prio: PRIOS };
  return (
    <div className="shrink-0">
      <header className="mb-3 flex flex-wrap items-center gap-2.5 md:mb-4">
        <div className="mr-auto flex items-baseline gap-x-4">
          <h1 className="font-serif text-[28px] leading-tight tracking-[-0.01em] md:text-4xl">One queue</h1>
          <p className="text-soft max-xl:hidden">{noteOn(desk)}</p>
        </div>
        <fieldset aria-label="View" className={cx("flex gap-0.5 max-sm:order-1 max-sm:w-full", tucked)}>
          {VIEWS.map((view) => (
            <button
              key={view}
              type="button"
              aria-pressed={view === filter.view}
              onClick={() => setFilter({ view })}
              className={cx(
                "h-[34px] rounded-lg px-2.5 text-[13px]",
                view === filter.view ? "bg-wash font-medium" : "text-soft hover:text-ink",
              )}
            >
              {VIEW_NAMES[view]}
            </button>
          ))}
        </fieldset>
        <div className={cx("relative w-full max-sm:order-1 sm:w-44", tucked)}>
          <Input
            id={SEARCH_ID}
            aria-label="Search"
            placeholder="Search"
            value={filter.q}
            onChange={(event) => setFilter({ q: event.target.value })}
            onKeyDown={(event) => ["Enter", "Escape", "ArrowDown"].includes(event.key) && event.currentTarget.blur()}
            className="pr-9"
          />
          <Kbd hint className="absolute top-2 right-2.5 text-soft max-md:hidden">
            /
          </Kbd>
        </div>
        <Button aria-expanded={opened || filtered} onClick={() => setOpened(!opened)}>
          <ListFilter size={15} /> Filter
        </Button>
        <Button variant="primary" onClick={() => desk.setCreating(true)}>
          New order
        </Button>
      </header>
      {(opened || filtered) && (
        <div className="mb-3 flex gap-2.5 md:ml-auto md:max-w-lg">
          {(["project", "art", "prio"] as const).map((name) => (
            <Select
              key={name}
              aria-label={`Filter by ${name}`}
              value={filter[name]}
              onChange={(event) => setFilter({ [name]: event.target.value })}
            >
              <option value="">Any {name}</option>
              {choices[name].map((value) => (
                <option key={value}>{value}</option>
              ))}
            </Select>
          ))}
        </div>
      )}
      <PenTray desk={desk} />
    </div>
  );
}

function hintFor({ sheet, pen }: Desk): string {
  if (sheet.selected.size) return `${sheet.selected.size} selected. A pen or its key marks the selection.`;
  return pen ? "Mark one title, or drag down the list." : "Pick a pen and drag down the list.";
}

function PenTray({ desk }: { desk: Desk }) {
  const { sheet, changes } = desk;
  return (
    <div className="mb-2.5 flex flex-wrap items-center gap-x-2 gap-y-1">
      <fieldset aria-label="Pens" className="flex gap-1 max-sm:w-full md:gap-2">
        {PENS.map((pen) => (
          <Button
            key={pen.verdict}
            shortcut={pen.key}
            aria-pressed={pen === desk.pen}
            onClick={(event) => {
              if (sheet.selected.size) desk.judge(pen.verdict);
              else desk.setPen(pen === desk.pen ? null : pen);
              // After a click, Enter belongs to the list again.
              if (event.detail) event.currentTarget.blur();
            }}
            className={cx(
              "max-sm:h-10 max-sm:flex-1 max-sm:flex-col max-sm:gap-0.5 max-sm:px-0 max-sm:text-xs",
              pen === desk.pen && "border-ink ring-1 ring-ink",
            )}
          >
            {pen.color ? (
              <span className="marker !m-0 !p-0 h-3 w-6 -skew-x-12" data-color={pen.color} />
            ) : (
              <Eraser size={14} className="text-soft" />
            )}
            {pen.name}
          </Button>
        ))}
      </fieldset>
      <p className="min-w-0 flex-1 basis-40 truncate pl-1 text-[13px] text-soft">{hintFor(desk)}</p>
      <p role="status" className="sr-only">
        {changes.saving ? "Saving" : changes.lastLabel && `Saved: ${changes.lastLabel}`}
      </p>
      {sheet.outOfRank && (
        <Button variant="ghost" size="small" shortcut="r" onClick={sheet.rerank} title="Rows stay put while you work">
          <ArrowDownUp size={13} /> Re-sort
        </Button>
      )}
      <Button
        variant="ghost"
        size="small"
        shortcut="z"
        className="-mr-2.5"
        disabled={!changes.lastLabel}
        title={changes.lastLabel && `Undo: ${changes.lastLabel}`}
        onClick={changes.undo}
      >
        Undo
      </Button>
    </div>
  );
}
