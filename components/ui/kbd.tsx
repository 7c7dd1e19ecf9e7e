import { cx } from "./cx";

/** A key cap. Screen readers skip it inside a control, which names its key with `aria-keyshortcuts`. */
export function Kbd({ children, hint, className }: { children: string; hint?: boolean; className?: string }) {
  return (
    <kbd
      aria-hidden={hint}
      className={cx(
        "inline-flex h-[18px] min-w-[18px] shrink-0 items-center justify-center rounded border border-current/30 px-1 font-mono font-normal text-[11px] leading-none",
        className,
      )}
    >
      {children}
    </kbd>
  );
}
