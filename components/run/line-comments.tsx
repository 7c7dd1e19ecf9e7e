import { X } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import type { LineComment } from "@/lib/types";
import type { EarlierComment } from "@/lib/views";
import { type Commenting, commentKey } from "./comments";

interface Props {
  earlier: EarlierComment[];
  unsent: LineComment[];
  commenting?: Commenting;
  /** The number of the line that they stand under. Without one, each names its own line. */
  under?: number;
  focus?: boolean;
}

/** The owner's comments: those of earlier rounds to read, and the unsent ones to edit. */
export function LineComments({ earlier, unsent, commenting, under, focus }: Props) {
  return (
    <>
      {earlier.map(({ file, line, was, code, text, changed }, index) => (
        <div
          key={index}
          role="note"
          aria-label={`Your earlier comment on ${file}:${line ?? was}`}
          className="wrap-anywhere rounded-lg bg-blue-wash px-3 py-1.5 text-[13px] text-ink"
        >
          <p className="text-soft text-xs">
            You wrote earlier{changed !== null && `. The line has ${changed ? "changed" : "not changed"}`}.
          </p>
          {(under === undefined || changed) && (
            <Quote at={under === undefined ? `${file}:${line ?? was}` : "It was"} code={code} />
          )}
          <p className="whitespace-pre-wrap">{text}</p>
        </div>
      ))}
      {unsent.map((comment) => (
        <div key={commentKey(comment)} className="space-y-1">
          {under === undefined && <Quote at={`${comment.file}:${comment.line}`} code={comment.code} />}
          <div className="flex items-start gap-1">
            <Textarea
              autoFocus={focus}
              aria-label={`Your comment on ${comment.file}:${under ?? comment.line}`}
              placeholder="What should change here?"
              rows={2}
              value={comment.text}
              onChange={({ target }) => commenting?.write(comment, target.value)}
            />
            <Button
              variant="ghost"
              size="small"
              aria-label="Remove the comment"
              onClick={() => commenting?.remove(comment)}
            >
              <X size={14} />
            </Button>
          </div>
        </div>
      ))}
    </>
  );
}

function Quote({ at, code }: { at: string; code: string }) {
  return (
    <p className="wrap-anywhere text-soft text-xs">
      {at} <code className="ml-1 font-mono">{code.trim()}</code>
    </p>
  );
}
