import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Inline } from "@/components/ui/inline";
import { ErrorState } from "@/components/ui/states";
import type { Confirmation } from "@/lib/actions";
import { formatDuration } from "@/lib/text";

/** Longer than the gap in a double click, a bouncing key or fluent typing. */
export const SLIP_MS = 400;

interface Props {
  confirmation: Confirmation;
  /** It was confirmed once, and would now do something else. */
  changed: boolean;
  busy: boolean;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Says what an action sets off. Neither Enter nor the input that opened it can confirm it. */
export function ConfirmDialog({ confirmation, changed, busy, onConfirm, onClose, children }: Props) {
  const { heading, about, button, words, setsOff, along, laterCommits, undoWithinMs } = confirmation;
  const [armedFor, arm] = useState<Confirmation | null>(null);
  const armed = armedFor === confirmation && !busy;
  const confirmByKey = useEffectEvent(() => armed && onConfirm());
  useEffect(() => {
    let timer = setTimeout(arm, SLIP_MS, confirmation);
    const onKey = (event: KeyboardEvent) => {
      if (!/^\S$/.test(event.key)) return;
      if (event.key === "y" && !event.repeat && !event.metaKey && !event.ctrlKey) confirmByKey();
      // Words that were meant for a text field may hold a "y".
      arm(null);
      clearTimeout(timer);
      timer = setTimeout(arm, SLIP_MS, confirmation);
    };
    document.addEventListener("keydown", onKey);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("keydown", onKey);
    };
  }, [confirmation]);

  return (
    <Dialog title={heading.replaceAll("`", "")} onClose={onClose}>
      <div className="wrap-anywhere space-y-3 text-left text-ink text-sm leading-relaxed">
        {changed && <ErrorState message="This has changed since you read it. Read it again." />}
        {about && (
          <p className="text-soft">
            <Inline>{about}</Inline>
          </p>
        )}
        {children}
        {words && <p className="max-h-40 overflow-y-auto whitespace-pre-wrap border-edge border-l-2 pl-3">{words}</p>}
        <p className="font-medium">{setsOff}</p>
        {along.map(({ text, commits }) => (
          <div key={text}>
            <p>{text}</p>
            <ul className="font-mono text-soft text-xs leading-5">
              {commits.map((line) => (
                <li key={line}>{line}</li>
              ))}
            </ul>
          </div>
        ))}
        {laterCommits && <p className="text-soft">{laterCommits}</p>}
        {undoWithinMs > 0 && <p className="text-soft text-xs">You can undo it for {formatDuration(undoWithinMs)}.</p>}
      </div>
      <DialogActions>
        <Button className="max-md:h-11 max-md:flex-1" onClick={onClose}>
          Cancel
        </Button>
        <Button
          className="max-md:h-11 max-md:flex-1"
          variant="primary"
          shortcut="y"
          disabled={!armed}
          onClick={onConfirm}
        >
          {button}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
