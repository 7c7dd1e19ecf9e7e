import type { ComponentProps, ReactNode } from "react";
import { cx } from "./cx";

const CONTROL =
  "w-full min-w-0 rounded-lg border border-edge bg-card px-3 text-ink text-sm focus-visible:-outline-offset-1 disabled:opacity-60 max-md:min-h-11 max-md:text-base";

/** A label around one control. */
export function Field(props: { label: string; hint?: ReactNode; className?: string; children: ReactNode }) {
  return (
    <div className={props.className}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label className="block">
        <span className="mb-1 block font-medium text-xs">{props.label}</span>
        {props.children}
      </label>
      {props.hint && <p className="mt-1 text-soft text-xs">{props.hint}</p>}
    </div>
  );
}

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return <input autoComplete="off" className={cx(CONTROL, "h-[34px]", className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">) {
  return <textarea className={cx(CONTROL, "block py-1.5", className)} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<"select">) {
  return <select className={cx(CONTROL, "h-[34px]", className)} {...rest} />;
}
