import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import type { POST } from "@/app/api/actions/route";
import { useAction } from "@/components/data/use-action";
import { toast } from "@/components/ui/toast";
import type { Confirmation } from "@/lib/actions";
import type { OwnerAction } from "@/lib/types";
import { ConfirmDialog } from "./confirm-dialog";
import { catchUndoKey, useUndo } from "./use-undo";

interface Options {
  /** The caller shows `error` itself. */
  inline?: boolean;
  /** The action waits or is done, and the views on screen say so. */
  onAccepted?: () => void;
}

interface Asked {
  action: OwnerAction;
  details: ReactNode;
  confirmation: Confirmation;
  changed: boolean;
}

/**
 * For whatever ships, spends or closes something. The server says whether `request` needs a confirmation, so render
 * `dialog`; `details` go into it. The shell then offers the undo, in every tab.
 */
export function useUndoableAction({ inline, onAccepted }: Options = {}) {
  const cache = useQueryClient();
  const post = useAction<typeof POST>("/api/actions", { inline });
  const undo = useUndo();
  const [asked, setAsked] = useState<Asked | null>(null);
  const [busy, setBusy] = useState(false);
  // A second key can come before the next render.
  const sending = useRef(false);

  const send = async (action: OwnerAction, details: ReactNode, confirmed?: string[]) => {
    if (sending.current) return;
    sending.current = true;
    setBusy(true);
    const replied = post.mutateAsync({ action, confirmed }).catch(() => null);
    const releaseUndoKey = catchUndoKey(async () => {
      const sent = await replied;
      if (sent?.state === "pending") undo.mutate({ id: sent.id });
    });
    const reply = await replied;
    const unconfirmed = reply?.state === "unconfirmed";
    setAsked(unconfirmed ? { action, details, confirmation: reply.confirmation, changed: !!confirmed } : null);
    if (reply?.state === "done") toast(reply.said);
    if (reply && !unconfirmed) {
      await cache.invalidateQueries({}, { cancelRefetch: false });
      onAccepted?.();
    }
    releaseUndoKey();
    sending.current = false;
    setBusy(false);
  };

  return {
    request: (action: OwnerAction, details?: ReactNode) => void send(action, details),
    busy,
    error: post.error,
    dialog: asked && (
      <ConfirmDialog
        confirmation={asked.confirmation}
        changed={asked.changed}
        busy={busy}
        onConfirm={() => void send(asked.action, asked.details, asked.confirmation.covers)}
        onClose={() => setAsked(null)}
      >
        {asked.details}
      </ConfirmDialog>
    ),
  };
}
