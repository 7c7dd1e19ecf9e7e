import { TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { GET } from "@/app/api/power/route";
import { useView } from "@/components/data/use-view";
import { Inline } from "@/components/ui/inline";
import { Section } from "@/components/ui/page";
import { countOf, formatDuration, MINUTE, usd } from "@/lib/text";
import type { Forecast } from "@/lib/views";
import { TO_APPROVE } from "./needs-you";

function estimate({ orders, workMs, usd: cost }: Forecast): string {
  if (orders === 0) return "No approved order is ready to start.";
  const approved = `${countOf(orders, "order")} ready`;
  if (workMs === null) return `${approved}. Time and cost are unknown until a run has finished.`;
  const work = `about ${formatDuration(Math.max(1, Math.round(workMs / MINUTE)) * MINUTE)} of work`;
  if (cost === null) return `${approved}: ${work} based on past runs. The cost is unknown.`;
  return `${approved}: ${work} and ${usd(cost >= 10 ? Math.round(cost) : cost)}, based on past runs.`;
}

export function Tonight({ forecast, whyNothingRuns }: { forecast: Forecast; whyNothingRuns: string | null }) {
  const { orders, budget, tooLong, blocked, lapsing, unmarked } = forecast;
  const power = useView<typeof GET>("/api/power", { enabled: orders > 0 });
  const warnings = [
    whyNothingRuns,
    orders > 0 && power.data?.onBattery && "This machine is on battery and may sleep. Plug it in for the night.",
    budget && `Only about ${budget.fit} of them will fit the ${usd(budget.leftUsd)} left of the day's budget.`,
    lapsing > 0 && `${countOf(lapsing, "approval")} will expire before tonight.`,
  ].filter((text) => typeof text === "string");
  return (
    <Section title="Tonight">
      <div className="space-y-1">
        <p>{estimate(forecast)}</p>
        {tooLong && (
          <p>
            The orders of {tooLong.project} would take about {formatDuration(Math.round(tooLong.ms / MINUTE) * MINUTE)},
            which is longer than the night.{" "}
            <Link href={`/settings?project=${encodeURIComponent(tooLong.project)}`} prefetch={false} className="link">
              Let {tooLong.perProject} of them run at once
            </Link>
            .
          </p>
        )}
        {blocked > 0 && (
          <p>
            {countOf(blocked, "approved order is", "approved orders are")} held up by something else;{" "}
            <Link href="/queue?art=autonomous" prefetch={false} className="link">
              see the queue for why
            </Link>
            .
          </p>
        )}
        {unmarked > 0 && (
          <p>
            <Link href={TO_APPROVE} prefetch={false} className="link">
              {countOf(unmarked, "autonomous order")}
            </Link>{" "}
            still {unmarked === 1 ? "waits" : "wait"} for your approval.
          </p>
        )}
        {warnings.map((text) => (
          <p key={text} className="flex gap-2 text-yellow">
            <TriangleAlert size={15} className="mt-[3px] shrink-0" />
            <span>
              <Inline>{text}</Inline>
            </span>
          </p>
        ))}
      </div>
    </Section>
  );
}
