import dynamic from "next/dynamic";
import type { GET } from "@/app/api/log/trend/route";
import { useView } from "@/components/data/use-view";
import { Card } from "@/components/ui/card";
import { cx } from "@/components/ui/cx";
import { Section } from "@/components/ui/page";
import { ErrorState, Loading, NotLoaded } from "@/components/ui/states";
import { describeOutcomes } from "@/lib/display";

const TrendChart = dynamic(() => import("./trend-charts").catch(() => NotLoaded), {
  ssr: false,
  loading: () => <Loading what="Drawing" />,
});

const KEY = [
  ["done", "bg-edge"],
  ["stopped, reverted or not finished", "border border-soft"],
  ["asked you (top of the bar)", "bg-pink"],
];

/** The last two weeks. It is fetched after the page, which never waits for it. */
export function Trend({ project, onPick }: { project?: string; onPick: (date: string) => void }) {
  const { data: nights, error } = useView<typeof GET>("/api/log/trend", { input: { project } });
  if (error && !nights) return <ErrorState message={error.message} />;
  const unknown = nights?.some((night) => night.unknownCalls > 0);
  return (
    <div className="grid gap-6 lg:grid-cols-2">
      {(["outcomes", "cost"] as const).map((of) => (
        <Section key={of} title={`${of} · last 14 nights`}>
          <Card className="p-3">
            <div aria-hidden className="h-40">
              {nights ? <TrendChart nights={nights} of={of} onPick={onPick} /> : <Loading />}
            </div>
            <p className="mt-1.5 flex flex-wrap gap-x-4 px-1 text-soft text-xs">
              {of === "cost"
                ? `As agents reported it.${unknown ? " A ? marks a night with calls whose cost is unknown." : ""}`
                : KEY.map(([word, look]) => (
                    <span key={word} className="inline-flex items-center gap-1.5">
                      <span className={cx("size-2.5 rounded-xs", look)} />
                      {word}
                    </span>
                  ))}
            </p>
            <ul className="sr-only" aria-label={`${of} by night`}>
              {nights?.map((night) => (
                <li key={night.date}>
                  {night.name}: {of === "cost" ? night.cost : describeOutcomes(night.outcomes, true) || "nothing ran"}
                </li>
              ))}
            </ul>
          </Card>
        </Section>
      ))}
    </div>
  );
}
