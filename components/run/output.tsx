import type { ComponentProps, ReactNode } from "react";
import { cx } from "@/components/ui/cx";

/** A box that scrolls by itself, and so must be reachable by keyboard. */
export function Scroller({ label, className, ...rest }: { label: string } & ComponentProps<"div">) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex lint/a11y/useSemanticElements: it scrolls, and is no form
    <div role="group" aria-label={label} tabIndex={0} className={cx("relative overflow-y-auto", className)} {...rest} />
  );
}

/** What a command printed, as it is. */
export function Output({ label, children }: { label: string; children: string }) {
  return (
    <Scroller label={label} className="max-h-56 rounded-md bg-wash px-2.5 py-2">
      <pre className="wrap-anywhere whitespace-pre-wrap font-mono text-ink text-xs leading-relaxed">{children}</pre>
    </Scroller>
  );
}

export function Fold({ title, open, children }: { title: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details open={open}>
      <summary className="wrap-anywhere w-fit py-0.5 text-soft text-xs hover:text-ink">{title}</summary>
      <div className="mt-1.5">{children}</div>
    </details>
  );
}
