import type { ReactNode } from "react";

/** Green: approved or recommended. Yellow: held or waiting. Blue: dialog. Pink: needs the owner. */
export type MarkerColor = "green" | "yellow" | "blue" | "pink";

/** A highlighter stroke behind ink. Words nearby must say the same, as colour must not be the only signal. */
export function Marker({ color, draw, children }: { color: MarkerColor | null; draw?: boolean; children: ReactNode }) {
  return (
    <span key={color} className="marker text-ink" data-color={color ?? undefined} data-draw={draw}>
      {children}
    </span>
  );
}
