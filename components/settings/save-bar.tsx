import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { cx } from "@/components/ui/cx";
import { ErrorState } from "@/components/ui/states";

interface Props {
  dirty: boolean;
  saving: boolean;
  error?: string;
  onDiscard: () => void;
  /** What saving will set off. */
  children?: ReactNode;
}

/** The foot of a form. It stays in view while there is something to save. */
export function SaveBar({ dirty, saving, error, onDiscard, children }: Props) {
  return (
    <div className={cx("mt-4 space-y-2 border-t bg-paper py-3", dirty && "sticky bottom-0")}>
      {error && <ErrorState message={error} />}
      {children}
      <div className="flex items-center gap-2">
        <Button type="submit" variant="primary" disabled={!dirty || saving}>
          {saving ? "Saving…" : "Save"}
        </Button>
        <Button disabled={!dirty || saving} onClick={onDiscard}>
          Discard
        </Button>
        <span className="ml-1 text-soft text-xs">
          {dirty ? "Not saved yet." : "Your comments in the file are kept."}
        </span>
      </div>
    </div>
  );
}
