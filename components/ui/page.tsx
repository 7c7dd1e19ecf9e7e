import type { ReactNode } from "react";
import { cx } from "./cx";

export function Page({ className, children }: { className?: string; children: ReactNode }) {
  return <div className={cx("mx-auto w-full max-w-[1400px] px-4 py-5 md:px-10 md:py-6", className)}>{children}</div>;
}

/** The page's one h1, a quiet note beside it, and controls on the right. */
export function PageHeader({ title, note, children }: { title: ReactNode; note?: ReactNode; children?: ReactNode }) {
  return (
    <header className="mb-4 flex flex-wrap items-center justify-between gap-x-6 gap-y-3">
      <div className="flex min-w-0 flex-wrap items-baseline gap-x-4">
        <h1 className="wrap-anywhere font-serif text-[30px] leading-tight tracking-[-0.01em] md:text-4xl">{title}</h1>
        {note && <p className="text-soft">{note}</p>}
      </div>
      {children && <div className="flex flex-wrap items-center gap-2.5 max-sm:w-full">{children}</div>}
    </header>
  );
}

export function Section(props: { title: ReactNode; aside?: ReactNode; className?: string; children: ReactNode }) {
  return (
    <section className={cx("min-w-0", props.className)}>
      <div className="mb-2 flex items-baseline justify-between gap-4">
        <h2 className="eyebrow">{props.title}</h2>
        {props.aside}
      </div>
      {props.children}
    </section>
  );
}
