import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";

/** `total` counts the rows that are not loaded too. */
export function InboxRows({ total = 0, children }: { total?: number; children: ReactNode[] }) {
  return (
    <>
      <Card>
        <ul className="divide-y">{children}</ul>
      </Card>
      {total > children.length && (
        <p className="mt-2 text-soft">And {total - children.length} older, shown once you have cleared these.</p>
      )}
    </>
  );
}

export function InboxRow({ actions, children }: { actions: ReactNode; children: ReactNode }) {
  return (
    <li className="flex gap-x-6 gap-y-2.5 px-4 py-3 max-sm:flex-col sm:items-start">
      <div className="wrap-anywhere min-w-0 flex-1 space-y-1">{children}</div>
      <div className="flex shrink-0 gap-1.5">{actions}</div>
    </li>
  );
}
