import { useRouter, useSearchParams } from "next/navigation";
import { useEffect, useEffectEvent, useState } from "react";
import type { POST } from "@/app/api/questions/later/route";
import { updateCachedView, useAction } from "@/components/data/use-action";
import { QuestionCard } from "@/components/question/question-card";
import { useCommands } from "@/components/shell/commands";
import { ButtonLink } from "@/components/ui/button";
import { Inline } from "@/components/ui/inline";
import { Section } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import { countOf } from "@/lib/text";
import type { QuestionCardView, TodayView } from "@/lib/views";

export const TO_APPROVE = "/queue?view=unmarked";

interface Props {
  questions: QuestionCardView[];
  unmarked: number;
}

/** One question at a time. It stays until the owner leaves it, even if a more urgent one arrives. */
export function NeedsYou({ questions, unmarked }: Props) {
  const order = useSearchParams().get("order") ?? "";
  const [shown, show] = useState(() => questions.find(({ orders }) => orders.includes(order))?.id);
  // A message links to its question.
  const follow = useEffectEvent((justLoaded: boolean) => {
    const linked = Number(/^#question-(\d+)$/.exec(location.hash)?.[1]);
    if (!linked) return;
    if (questions.some(({ id }) => id === linked)) show(linked);
    else if (justLoaded) toast(`Question ${linked} is no longer open.`);
    // A page that has slept in the background may not know the question yet.
    else location.reload();
  });
  useEffect(() => {
    follow(true);
    const onLink = () => follow(false);
    window.addEventListener("hashchange", onLink);
    return () => window.removeEventListener("hashchange", onLink);
  }, []);
  const [putOff, setPutOff] = useState<number[]>([]);
  // A question whose answer was undone, or refused, comes back to the front.
  const [answered, setAnswered] = useState<number[]>([]);
  const back = questions.find(({ id }) => answered.includes(id));
  if (back) setAnswered(answered.filter((id) => id !== back.id));
  const current =
    back ??
    questions.find(({ id }) => id === shown) ??
    questions.find(({ id, later }) => !later && !putOff.includes(id));
  if (current && current.id !== shown) show(current.id);

  // A long question is answered at its foot, and the next must be read from its top.
  useEffect(() => void document.getElementById("page")?.scrollTo(0, 0), [shown]);

  const later = useAction<typeof POST>("/api/questions/later", {
    optimistic: ({ id }, cache) => {
      const takeBack = updateCachedView<TodayView>(cache, ["/api/today"], (today) => ({
        ...today,
        questions: today.questions.map((each) => (each.id === id ? { ...each, later: true } : each)),
      }));
      return () => {
        takeBack();
        setPutOff((ids) => ids.filter((each) => each !== id));
      };
    },
  });
  const postpone = (id: number) => {
    setPutOff([...putOff, id]);
    show(undefined);
    later.mutate({ id });
  };

  const position = current ? questions.indexOf(current) : -1;
  const step = (by: number) => show(questions.at((position + by) % questions.length)?.id);
  useCommands("Question", [
    { title: "Next question", keys: ["j"], run: () => step(1), disabled: questions.length === 0 },
    { title: "Previous question", keys: ["k"], run: () => step(-1), disabled: !current },
  ]);

  const others = questions.filter((each) => each !== current);
  return (
    <div className="min-w-0 space-y-6">
      <Section title={current ? `Needs you · ${position + 1} of ${questions.length}` : "Needs you"}>
        {current ? (
          <QuestionCard
            key={current.id}
            question={current}
            onAnswered={() => setAnswered((ids) => [...ids, current.id])}
            onLater={() => postpone(current.id)}
          />
        ) : (
          <Clear left={questions.length} unmarked={unmarked} />
        )}
      </Section>
      {others.length > 0 && (
        <Section title={current ? "Then" : "For later"}>
          <ul>
            {others.map((question) => (
              <li key={question.id} className="border-b">
                <button
                  type="button"
                  onClick={() => show(question.id)}
                  className="flex w-full items-baseline gap-3 px-2.5 py-2 text-left max-md:py-3 hover:bg-card"
                >
                  <span className="w-20 shrink-0 truncate font-mono text-soft text-xs">
                    {question.project ?? "all"}
                  </span>
                  <span className="min-w-0 flex-1 truncate">
                    <Inline>{question.question}</Inline>
                  </span>
                  {question.breaksProduction && <span className="font-medium text-pink text-xs">production</span>}
                  {question.later && current && <span className="text-soft text-xs">later</span>}
                </button>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </div>
  );
}

function Clear({ left, unmarked }: { left: number; unmarked: number }) {
  const router = useRouter();
  const next = unmarked ? TO_APPROVE : "/queue";
  useCommands("Question", [
    { title: "Go to the queue", keys: ["Enter"], run: () => router.push(next), keysOnly: true },
  ]);
  return (
    <EmptyState
      title={left ? "The rest can wait." : "No open questions."}
      action={
        <ButtonLink href={next} variant={unmarked ? "primary" : "plain"} shortcut="Enter">
          {unmarked ? `Go through ${countOf(unmarked, "order")}` : "Open the queue"}
        </ButtonLink>
      }
    >
      {unmarked
        ? "Next, choose what may run tonight."
        : "Chief asks only about failures and decisions. What went well is in the night log."}
    </EmptyState>
  );
}
