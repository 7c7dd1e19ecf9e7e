import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { cx } from "./cx";
import { Inline } from "./inline";

export function EmptyState({ title, action, children }: { title: string; action?: ReactNode; children?: ReactNode }) {
  return (
    <div className="rounded-xl border border-edge border-dashed px-6 py-12 text-center">
      <p className="font-serif text-2xl">{title}</p>
      {children && <div className="mx-auto mt-1.5 max-w-md text-soft leading-relaxed">{children}</div>}
      {action && <div className="mt-5 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

/** What went wrong, in place. */
export function ErrorState({
  message,
  action,
  className,
}: {
  message: string;
  action?: ReactNode;
  className?: string;
}) {
  return (
    <div role="alert" className={cx("flex items-start gap-2.5 rounded-lg bg-pink-wash px-3 py-2.5", className)}>
      <TriangleAlert size={16} className="mt-0.5 shrink-0 text-pink" />
      <p className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap">
        <Inline>{message}</Inline>
      </p>
      {action}
    </div>
  );
}

export function Loading({ what = "Loading", className }: { what?: string; className?: string }) {
  return (
    <div role="status" className={cx("space-y-2 py-1 motion-safe:animate-pulse", className)}>
      <span className="sr-only">{what}…</span>
      <div className="h-3 w-3/4 rounded bg-wash" />
      <div className="h-3 w-1/2 rounded bg-wash" />
    </div>
  );
}

/** Stands in for a part whose script did not arrive, as when Chief was stopped just after the page had loaded. */
export function NotLoaded() {
  return <ErrorState message="This part could not be loaded. Reload the page once Chief is running." />;
}
