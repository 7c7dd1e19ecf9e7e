import { cx } from "@/components/ui/cx";
import { Inline } from "@/components/ui/inline";
import type { ReviewFinding } from "@/lib/agents";

/** `placed`: they sit on their line already. */
export function Findings({ findings, placed }: { findings: ReviewFinding[]; placed?: boolean }) {
  if (findings.length === 0) return null;
  return (
    <ul className="space-y-1 font-sans text-[13px]">
      {findings.map(({ severity, text, file, line, layer }, index) => (
        <li
          key={index}
          className={cx(
            "wrap-anywhere rounded-r-md border-l-2 px-2.5 py-1 text-ink",
            severity === "low" ? "border-edge bg-paper" : "border-pink bg-pink-wash",
          )}
        >
          <b
            className={cx("mr-1.5 font-semibold text-[11px] uppercase", severity === "low" ? "text-soft" : "text-pink")}
          >
            {severity}
          </b>{" "}
          {layer && <span className="text-soft text-xs">{layer} · </span>}
          {file && !placed && (
            <code className="font-mono text-soft text-xs">
              {file}
              {line ? `:${line}` : ""}{" "}
            </code>
          )}
          <Inline>{text}</Inline>
        </li>
      ))}
    </ul>
  );
}
