import Link from "next/link";
import { cx } from "@/components/ui/cx";
import { STEP_KEYS, STEPS, type StepKey, stepLink } from "./steps";

/** `open` says that the later steps have projects to work on. */
export function StepList({ current, open }: { current: StepKey; open: boolean }) {
  return (
    <ol aria-label="Steps" className="mb-6 flex flex-wrap gap-x-5 gap-y-2 text-[13px] max-sm:gap-x-3">
      {STEP_KEYS.map((key, index) => {
        const here = key === current;
        const look = cx("flex items-center gap-1.5", here ? "font-medium" : "text-soft");
        const label = (
          <>
            <span
              className={cx(
                "grid size-6 place-items-center rounded-full border text-xs",
                here ? "border-ink bg-ink text-paper" : "border-edge",
              )}
            >
              {index + 1}
            </span>
            <span className={cx(!here && "max-sm:sr-only")}>{STEPS[key].name}</span>
          </>
        );
        return (
          <li key={key} aria-current={here ? "step" : undefined}>
            {open && !here ? (
              <Link href={stepLink(key)} prefetch={false} className={cx(look, "hover:text-ink")}>
                {label}
              </Link>
            ) : (
              <span className={look}>{label}</span>
            )}
          </li>
        );
      })}
    </ol>
  );
}
