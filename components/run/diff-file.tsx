import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Marker } from "@/components/ui/marker";
import { ErrorState } from "@/components/ui/states";
import type { ReviewFinding } from "@/lib/agents";
import type { DiffFile, EarlierComment } from "@/lib/views";
import type { Commenting } from "./comments";
import { DiffLines } from "./diff-lines";
import { Findings } from "./findings";
import { LineComments } from "./line-comments";
import { useDiff } from "./use-diff";

interface Props {
  run: number;
  commit: string;
  since?: string;
  file: DiffFile;
  earlier: EarlierComment[];
  findings: ReviewFinding[];
  stray: boolean;
  commenting?: Commenting;
}

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="whitespace-nowrap font-mono text-soft text-xs">
      +{added} −{removed}
    </span>
  );
}

export function DiffOfFile({ run, commit, since, file, earlier, findings, stray, commenting }: Props) {
  const { path, renamedFrom, lines } = file;
  const [asked, setAsked] = useState(false);
  const unsent = commenting?.comments.filter((comment) => comment.file === path) ?? [];
  const commented = unsent.length + earlier.length > 0;
  const alone = useDiff({ run, commit, since, file: path }, file.patch === null && (asked || commented));
  const { patch, cut } = alone.data?.files[0] ?? file;
  const changesLines = lines !== null && lines.added + lines.removed > 0;
  return (
    <Card role="group" aria-label={path} className="overflow-hidden">
      <div className="flex flex-wrap items-baseline gap-x-4 gap-y-1 border-b px-3 py-2">
        <h3 className="wrap-anywhere font-medium font-mono text-xs">
          {renamedFrom && <span className="font-normal text-soft">{renamedFrom} → </span>}
          {path}
        </h3>
        {stray && (
          <span className="text-xs">
            <Marker color="yellow">outside the plan</Marker>
          </span>
        )}
        <span className="ml-auto">{lines && <LineCounts {...lines} />}</span>
      </div>
      {patch ? (
        <DiffLines {...{ path, patch, findings, earlier, unsent, commenting }} />
      ) : (
        <div className="space-y-2 px-3 py-2 text-soft text-xs">
          <Findings findings={findings} />
          <LineComments {...{ earlier, unsent, commenting }} />
          {alone.error && <ErrorState message={alone.error.message} />}
          {changesLines ? (
            <Button size="small" disabled={alone.isFetching} onClick={() => (asked ? alone.refetch() : setAsked(true))}>
              Show this file's diff
            </Button>
          ) : (
            <p>
              {lines
                ? "No line changed: it is empty, renamed, or its mode changed."
                : "Binary, or larger than 1 MB, so it is not shown."}
            </p>
          )}
        </div>
      )}
      {cut && (
        <p className="border-t bg-yellow-wash px-3 py-2 text-xs">
          Cut short: the file's diff or some of its lines are too long for a page. Git has all of it.
        </p>
      )}
    </Card>
  );
}
