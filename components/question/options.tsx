import { cx } from "@/components/ui/cx";
import { Inline } from "@/components/ui/inline";
import { Kbd } from "@/components/ui/kbd";
import { Marker } from "@/components/ui/marker";
import { countOf } from "@/lib/text";
import type { AnswerForm, ShownOption, ShownQuestion } from "./use-answer-form";

export function Options({ question, reply }: { question: ShownQuestion; reply: AnswerForm }) {
  const { options, recommendation, waiting } = question;
  const advice = recommendation?.trim() ?? "";
  const named = options.find((option) => option.recommended);
  const effectOf = (option: ShownOption) => {
    if (!waiting) return [option.detail, option.setsOff].filter(Boolean).join(" ");
    const orders = countOf(waiting.orders.length, "waiting order");
    return reply.dependentsWith(option) === "go" ? `Releases ${orders}. ${waiting.setsOff}` : `Holds ${orders}.`;
  };
  // Advice often begins by naming its option, which stands right above it.
  const reason =
    named && `${advice}.`.startsWith(`${named.label}.`) ? advice.slice(named.label.length + 1).trim() : advice;
  return (
    <div className="space-y-2">
      {advice && !named && (
        <p className="wrap-anywhere pb-1 leading-relaxed">
          <span className="mr-3 ml-1.5 text-xs">
            <Marker color="green">Recommended</Marker>
          </span>
          <Inline>{advice}</Inline>
        </p>
      )}
      {options.map((option, index) => (
        <button
          key={option.key}
          type="button"
          aria-keyshortcuts={index < 9 ? String(index + 1) : undefined}
          disabled={!reply.ready || reply.isBlocked(option)}
          onClick={() => reply.send(option)}
          className={cx(
            "flex w-full items-start gap-2.5 rounded-lg border px-3.5 py-2.5 text-left hover:bg-wash/60",
            option.recommended && "border-ink",
            reply.picked?.key === option.key && "border-ink bg-wash",
            (question.pending || reply.isBlocked(option)) && "opacity-50",
          )}
        >
          <Kbd hint className="mt-px text-soft">
            {String(index + 1)}
          </Kbd>
          <span className="wrap-anywhere min-w-0 flex-1">
            {option.recommended && (
              <span className="float-right mr-1 ml-4 text-xs leading-5">
                <Marker color="green">Recommended</Marker>
              </span>
            )}
            <span className={cx("mr-2", option.recommended && "font-semibold")}>
              <Inline>{option.needsText ? `${option.label}…` : option.label}</Inline>
            </span>{" "}
            <span className="inline-block text-[13px] text-soft">
              <Inline>{effectOf(option)}</Inline>
            </span>
            {option === named && (
              <span className="block text-[13px] text-soft">
                <Inline>{reason}</Inline>
              </span>
            )}
          </span>
        </button>
      ))}
    </div>
  );
}
