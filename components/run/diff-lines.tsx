import "react-diff-view/style/index.css";
import "./diff.css";
import { MessageSquarePlus } from "lucide-react";
import { useMemo, useState } from "react";
import { type ChangeData, Decoration, Diff, getChangeKey, Hunk, parseDiff } from "react-diff-view";
import { cx } from "@/components/ui/cx";
import type { ReviewFinding } from "@/lib/agents";
import type { LineComment } from "@/lib/types";
import type { EarlierComment } from "@/lib/views";
import { type Commenting, lineOf, linePositionOf } from "./comments";
import { Findings } from "./findings";
import { LineComments } from "./line-comments";

interface Props {
  path: string;
  patch: string;
  findings: ReviewFinding[];
  earlier: EarlierComment[];
  unsent: LineComment[];
  commenting?: Commenting;
}

// The parser wants a file header, and misreads real ones whose paths hold spaces or quotes.
const HEADER = "diff --git a/f b/f\n--- a/f\n+++ b/f\n";

/** One file's hunks, with findings and comments under their lines. */
export function DiffLines({ path, patch, findings, earlier, unsent, commenting }: Props) {
  const hunks = useMemo(() => parseDiff(HEADER + patch)[0]?.hunks ?? [], [patch]);
  const [opened, setOpened] = useState<string | null>(null);
  const lines = hunks.flatMap(({ changes }) =>
    changes.map((change) => ({ ...linePositionOf(path, change), key: getChangeKey(change) })),
  );
  const newLine = (number: number | null | undefined) => lines.find(({ line, removed }) => !removed && line === number);
  const findingsAt = byLine(findings, ({ line }) => newLine(line));
  const unsentAt = byLine(unsent, (comment) => lineOf(comment, lines));
  const earlierAt = byLine(earlier, (comment) =>
    comment.line === null ? lineOf({ ...comment, line: comment.was, removed: true }, lines) : newLine(comment.line),
  );
  /** What belongs under a line, or without one, above them all. */
  const notesAt = (at?: { key: string; line: number }) => {
    const [found, written, sent] = [findingsAt(at?.key), unsentAt(at?.key), earlierAt(at?.key)];
    if (found.length + written.length + sent.length === 0) return null;
    return (
      <div className={cx("space-y-1.5 border-b bg-card px-3 py-2 font-sans", at && "border-t")}>
        <Findings findings={found} placed={at !== undefined} />
        <LineComments
          earlier={sent}
          unsent={written}
          commenting={commenting}
          under={at?.line}
          focus={opened === at?.key}
        />
      </div>
    );
  };
  const widgets = lines.map((line) => [line.key, notesAt(line)] as const).filter(([, notes]) => notes);
  const comment = (change: ChangeData) => {
    const key = getChangeKey(change);
    setOpened(key);
    if (unsentAt(key).length === 0) commenting?.write(linePositionOf(path, change), "");
  };

  return (
    <>
      {notesAt()}
      <Diff
        viewType="unified"
        diffType="modify"
        hunks={hunks}
        widgets={Object.fromEntries(widgets)}
        // A line's number is too small for a thumb.
        codeEvents={{
          onClick: ({ change }) => commenting && change && matchMedia("(pointer: coarse)").matches && comment(change),
        }}
        renderGutter={({ change, side, renderDefault }) => {
          const { line, removed } = linePositionOf(path, change);
          if (!commenting || side !== (removed ? "old" : "new"))
            return <span className="pr-1.5">{renderDefault()}</span>;
          return (
            <button
              type="button"
              aria-label={`Comment on ${removed ? "removed " : ""}line ${line} of ${path}`}
              onClick={() => comment(change)}
              className="group flex h-[21px] w-full items-center justify-end pr-1.5 underline decoration-edge underline-offset-2 hover:bg-ink hover:text-paper focus-visible:-outline-offset-2"
            >
              <span className="group-hover:hidden">{line}</span>
              <MessageSquarePlus size={13} className="hidden group-hover:block" />
            </button>
          );
        }}
      >
        {(all) =>
          all.flatMap((hunk) => [
            <Decoration key={`at ${hunk.content}`}>
              <div className="wrap-anywhere bg-paper px-3 py-0.5 text-soft">{hunk.content}</div>
            </Decoration>,
            <Hunk key={hunk.content} hunk={hunk} />,
          ])
        }
      </Diff>
    </>
  );
}

function byLine<Item>(items: Item[], lineFor: (item: Item) => { key: string } | undefined) {
  const keys = items.map((item) => lineFor(item)?.key);
  return (key: string | undefined) => items.filter((_, index) => keys[index] === key);
}
