import { Inline } from "@/components/ui/inline";
import { Markdown } from "@/components/ui/markdown";
import type { Question } from "./use-reply";

const BOX = "overflow-y-auto rounded-lg border bg-paper px-3 py-2";

/** What the owner needs in order to answer: the context, the output or findings, and the plan. */
export function Evidence({ question }: { question: Question }) {
  const { kind, context, detail } = question;
  const plan = question.plan ?? (detail?.startsWith("## ") && kind === "plan-approval" ? detail : null);
  return (
    <>
      {context && (
        <p className="wrap-anywhere whitespace-pre-wrap text-soft leading-relaxed">
          <Inline>{context}</Inline>
        </p>
      )}
      {detail && detail !== plan && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <section
          tabIndex={0}
          aria-label={kind === "final-approval" ? "Changed files" : "Details"}
          className={`${BOX} max-h-36`}
        >
          <pre className="wrap-anywhere whitespace-pre-wrap font-mono text-xs leading-relaxed">{detail}</pre>
        </section>
      )}
      {plan && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <section tabIndex={0} aria-label="The plan" className={`${BOX} ${kind === "plan-approval" ? "" : "max-h-44"}`}>
          <Markdown className="text-[13px]">{plan}</Markdown>
        </section>
      )}
    </>
  );
}
