import { cx } from "@/components/ui/cx";
import { Inline } from "@/components/ui/inline";
import { labelledNotes, type ShownNotes } from "@/lib/display";

export function BuilderNotes({ notes, className }: { notes: ShownNotes; className?: string }) {
  const all = labelledNotes(notes);
  if (all.length === 0) return null;
  return (
    <ul aria-label="From the builder" className={cx("space-y-1 text-[13px]", className)}>
      {all.map(({ label, text, due }) => (
        <li
          key={`${label} ${text}`}
          className={cx(
            "wrap-anywhere whitespace-pre-wrap border-l-2 pl-2.5",
            due ? "border-yellow text-ink" : "border-edge text-soft",
          )}
        >
          <b className="font-medium">{label}:</b> <Inline>{text}</Inline>
        </li>
      ))}
    </ul>
  );
}
