import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Marker } from "@/components/ui/marker";
import { Section } from "@/components/ui/page";
import { countOf } from "@/lib/text";
import type { SetupView } from "@/lib/views";
import { stepLink } from "./steps";

export function LearnStep({ limits }: { limits: SetupView["limits"] }) {
  const { window, perOrder, deadline, approvalDays } = limits;
  const arts = [
    [
      "green",
      "Autonomous",
      `Runs alone once you approve it, ${window ? `in the window ${window}` : "at the next cycle"}. It lands on main if the check passes and a second agent finds nothing serious.`,
    ],
    [
      "blue",
      "Dialog",
      "Runs only when you start it, and lands only after you have seen the diff. An order that you have not labelled is a dialog order.",
    ],
    ["pink", "Decision", "A question for you alone. No builder ever receives it."],
  ] as const;
  const remaining = [
    [
      "What cannot be undone",
      "Chief pushes or deploys only where you have set that up. A change to the check, CI or the deploy script waits for you.",
    ],
    [
      "What it cannot know",
      "An agent may ask rather than guess. A conflict is yours to resolve, and so is a check or review that keeps failing.",
    ],
    [
      "More than you agreed to",
      `An order stops and asks at ${perOrder} or ${deadline}. An approval covers the text that you saw, and expires if unused for ${countOf(approvalDays, "day")}.`,
    ],
  ];
  return (
    <div className="space-y-6">
      <Card className="p-4 md:p-5">
        <dl className="grid gap-x-6 gap-y-1.5 leading-relaxed sm:grid-cols-[7.5rem_1fr] sm:gap-y-4">
          {arts.map(([color, name, text]) => (
            <div key={name} className="contents">
              <dt className="pl-1.5 text-[15px] ">
                <Marker color={color}>{name}</Marker>
              </dt>
              <dd className="max-sm:mb-2">{text}</dd>
            </div>
          ))}
        </dl>
      </Card>
      <Section title="What Chief always asks you">
        <dl className="grid gap-5 leading-relaxed md:grid-cols-3">
          {remaining.map(([name, text]) => (
            <div key={name}>
              <dt className="font-serif text-lg">{name}</dt>
              <dd className="text-soft">{text}</dd>
            </div>
          ))}
        </dl>
      </Section>
      <ButtonLink href={stepLink("order")} variant="primary">
        Write the first order
      </ButtonLink>
    </div>
  );
}
