"use client";

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { toast as show, Toaster } from "sonner";
import { Inline } from "./inline";

let confirmations = 0;

/** A new confirmation replaces the last, so that fast work does not pile them up. */
export function toast(message: string, action?: { label: string; onClick: () => void }): void {
  // One that took the place of a toast on its way out would leave with it.
  const leave = () => confirmations++;
  const onClick = () => {
    leave();
    action?.onClick();
  };
  show(<Inline>{message}</Inline>, {
    id: `confirmation-${confirmations}`,
    action: action && { ...action, onClick },
    onAutoClose: leave,
    onDismiss: leave,
  });
}

/** One that stays until the function that it returns is called. */
export function lastingToast(content: ReactNode): () => void {
  const id = show(content, { duration: Number.POSITIVE_INFINITY, dismissible: false });
  return () => void show.dismiss(id);
}

export function toastError(message: string): void {
  show.error(<Inline>{message}</Inline>, { id: message, duration: 10_000 });
}

export function Toasts() {
  return (
    <Toaster
      position="bottom-right"
      offset={{ right: 16, bottom: "var(--toast-floor, 16px)" }}
      mobileOffset={{ bottom: "var(--toast-floor)" }}
      expand
      visibleToasts={6}
      icons={{ error: <TriangleAlert size={16} className="text-pink" /> }}
      toastOptions={{
        unstyled: true,
        classNames: {
          toast:
            "flex w-full items-center gap-2.5 rounded-lg border border-edge bg-card px-3.5 py-2.5 font-sans text-[13px] text-ink shadow-float",
          error: "!border-pink/50 !bg-pink-wash",
          content: "wrap-anywhere min-w-0 flex-1",
          actionButton: "link shrink-0 font-medium",
        },
      }}
    />
  );
}
