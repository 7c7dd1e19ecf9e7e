"use client";

import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { cx } from "./cx";

interface Props {
  title: string;
  onClose: () => void;
  /** `full` is for a picture of a whole screen. */
  wide?: boolean | "full";
  /** No heading and no padding. */
  bare?: boolean;
  children: ReactNode;
}

/** A modal that is open while it is rendered. The child marked `data-autofocus` gets the focus. */
export function Dialog({ title, onClose, wide, bare, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (!dialog) return;
    dialog.showModal();
    // Where the text does not fit, the focus stays at its top, and Enter confirms nothing that is out of sight.
    const fits = dialog.scrollHeight <= dialog.clientHeight;
    (dialog.querySelector<HTMLElement>(fits ? "[data-autofocus]" : "[data-autofocus]:not(button)") ?? dialog).focus();
    if (!fits) dialog.scrollTop = 0;
    return () => dialog.close();
  }, []);
  return (
    <dialog
      ref={ref}
      tabIndex={-1}
      aria-labelledby={heading}
      // A stray click must not throw away what was typed into a form.
      closedby={bare ? "any" : "closerequest"}
      onClose={onClose}
      className={cx(
        "mx-auto mt-[6vh] max-h-[88vh] outline-none w-[calc(100vw-1.5rem)] rounded-xl border bg-card text-ink shadow-float backdrop:bg-black/30 motion-safe:animate-[rise_120ms_ease-out]",
        wide === "full" ? "max-w-[84rem]" : wide ? "max-w-3xl" : "max-w-xl",
        // On a small screen it stands at the bottom, where a thumb reaches.
        !bare && "p-5 max-md:mt-auto max-md:mb-[max(0.75rem,env(safe-area-inset-bottom))] md:p-6",
      )}
    >
      <h2 id={heading} className={bare ? "sr-only" : "wrap-anywhere mb-3 pr-8 font-serif text-2xl leading-tight"}>
        {title}
      </h2>
      {children}
      {!bare && (
        <button
          type="button"
          aria-label="Close"
          onClick={onClose}
          className="absolute top-4 right-4 rounded-md p-1.5 text-soft hover:bg-wash max-md:top-2 max-md:right-2 max-md:p-3.5"
        >
          <X size={16} />
        </button>
      )}
    </dialog>
  );
}

export function DialogActions({ children }: { children: ReactNode }) {
  return <div className="mt-5 flex flex-wrap justify-end gap-2 max-md:*:grow">{children}</div>;
}
