import "react-diff-view/style/index.css";
import "./diff.css";
import { MessageSquarePlus, X } from "lucide-react";
import { useMemo, useState } from "react";
import { type ChangeData, Decoration, Diff, getChangeKey, Hunk, parseDiff } from "react-diff-view";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import type { ReviewFinding } from "@/lib/agents";
import { type Commenting, linePositionOf, samePosition } from "./comments";
import { Findings } from "./findings";

interface Props {
  path: string;
  patch: string;
  findings: ReviewFinding[];
  commenting?: Commenting;
}

// The parser wants a file header, and misreads real ones whose paths hold spaces or quotes.
const HEADER = "diff --git a/f b/f\n--- a/f\n+++ b/f\n";

/** One file's hunks, with findings and comments under their lines. */
export function DiffLines({ path, patch, findings, commenting }: Props) {
  const hunks = useMemo(() => parseDiff(HEADER + patch)[0]?.hunks ?? [], [patch]);
  const [opened, setOpened] = useState<string | null>(null);
  const placed = new Set<ReviewFinding>();
  const widgets = hunks.flatMap(({ changes }) =>
    changes.flatMap((change) => {
      const position = linePositionOf(path, change);
      const here = position.removed ? [] : findings.filter(({ line }) => line === position.line);
      for (const finding of here) placed.add(finding);
      const comment = commenting?.comments.find((each) => samePosition(each, position));
      if (here.length === 0 && !comment) return [];
      const key = getChangeKey(change);
      const others = commenting?.comments.filter((each) => each !== comment) ?? [];
      const widget = (
        <div className="space-y-1.5 border-y bg-card px-3 py-2 font-sans">
          <Findings findings={here} placed />
          {comment && (
            <div className="flex items-start gap-1">
              <Textarea
                autoFocus={opened === key}
                aria-label={`Your comment on ${path}:${position.line}`}
                placeholder="What should the builder change here?"
                rows={2}
                value={comment.text}
                onChange={({ target }) =>
                  commenting?.onChange(
                    commenting.comments.map((each) => (each === comment ? { ...each, text: target.value } : each)),
                  )
                }
              />
              <Button
                variant="ghost"
                size="small"
                aria-label="Remove the comment"
                onClick={() => commenting?.onChange(others)}
              >
                <X size={14} />
              </Button>
            </div>
          )}
        </div>
      );
      return [[key, widget] as const];
    }),
  );
  const comment = (change: ChangeData) => {
    const position = linePositionOf(path, change);
    setOpened(getChangeKey(change));
    if (!commenting?.comments.some((each) => samePosition(each, position)))
      commenting?.onChange([...commenting.comments, { ...position, text: "" }]);
  };
  const elsewhere = findings.filter((finding) => !placed.has(finding));

  return (
    <>
      {elsewhere.length > 0 && (
        <div className="border-b px-3 py-2">
          <Findings findings={elsewhere} />
        </div>
      )}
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
