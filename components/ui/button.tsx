import Link from "next/link";
import type { ComponentProps } from "react";
import { cx } from "./cx";
import { Kbd } from "./kbd";

const VARIANTS = {
  plain: "border-edge bg-card hover:bg-wash",
  primary: "border-ink bg-ink font-medium text-paper hover:bg-ink/85",
  ghost: "border-transparent text-soft hover:bg-wash hover:text-ink",
  danger: "border-pink/50 bg-card text-pink hover:bg-pink-wash",
};
const SIZES = { normal: "h-[34px] gap-2 px-3 text-sm", small: "h-7 gap-1.5 px-2.5 text-xs" };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  /** The key that does the same. This only shows it; `useCommands` binds it. */
  shortcut?: string;
}

function look({ variant = "plain", size = "normal" }: Look, className?: string): string {
  return cx(
    "inline-flex shrink-0 select-none items-center justify-center whitespace-nowrap rounded-lg border disabled:pointer-events-none disabled:opacity-50 max-md:min-h-11 max-md:min-w-11",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

function Shortcut({ shortcut, variant }: Look) {
  return shortcut ? (
    <Kbd hint className={cx("max-md:hidden", variant !== "primary" && "text-soft")}>
      {shortcut === "Enter" ? "↵" : shortcut}
    </Kbd>
  ) : null;
}

export function Button({ variant, size, shortcut, className, children, ...rest }: Look & ComponentProps<"button">) {
  return (
    <button type="button" aria-keyshortcuts={shortcut} className={look({ variant, size }, className)} {...rest}>
      {children}
      <Shortcut shortcut={shortcut} variant={variant} />
    </button>
  );
}

export function ButtonLink({
  variant,
  size,
  shortcut,
  className,
  children,
  ...rest
}: Look & ComponentProps<typeof Link>) {
  return (
    <Link prefetch={false} aria-keyshortcuts={shortcut} className={look({ variant, size }, className)} {...rest}>
      {children}
      <Shortcut shortcut={shortcut} variant={variant} />
    </Link>
  );
}
