import type { ComponentProps } from "react";
import { cx } from "./cx";

/** It has no padding of its own. */
export function Card({ className, ...rest }: ComponentProps<"div">) {
  return <div className={cx("rounded-xl border bg-card shadow-card", className)} {...rest} />;
}
