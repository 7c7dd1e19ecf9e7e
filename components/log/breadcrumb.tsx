import Link from "next/link";

/** The way back to the log, and a line of facts about the page. */
export function Breadcrumb({ facts }: { facts: (string | null)[] }) {
  return (
    <p className="wrap-anywhere mb-1 font-mono text-soft text-xs leading-5">
      <Link href="/log" prefetch={false} className="link">
        Night log
      </Link>{" "}
      · {facts.filter(Boolean).join(" · ")}
    </p>
  );
}
