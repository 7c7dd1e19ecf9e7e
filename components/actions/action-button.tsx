import type { ComponentProps, ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type { OwnerAction } from "@/lib/types";
import { useUndoableAction } from "./use-undoable-action";

type Props = Omit<ComponentProps<typeof Button>, "onClick"> & { action: OwnerAction; details?: ReactNode };

/** A deliberate act that can be undone: `<ActionButton action={{ do: "revert", order }}>Revert…</ActionButton>`. */
export function ActionButton({ action, details, disabled, ...button }: Props) {
  const { request, busy, dialog } = useUndoableAction();
  return (
    <>
      <Button {...button} disabled={disabled} aria-busy={busy} onClick={() => request(action, details)} />
      {dialog}
    </>
  );
}
