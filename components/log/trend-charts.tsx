import { Bar, BarChart, CartesianGrid, LabelList, Tooltip, XAxis, YAxis } from "recharts";
import { describeOutcomes } from "@/lib/display";
import { usd } from "@/lib/text";
import type { TrendView } from "@/lib/views";

type Night = TrendView[number];

const TICK = { fill: "var(--color-soft)", fontSize: 11 };
const AXIS = { tick: TICK, tickLine: false, axisLine: false };

const done = ({ outcomes }: Night) =>
  outcomes.verified +
  outcomes.deployed +
  outcomes.merged +
  outcomes["ships-later"] +
  outcomes["not-live"] +
  outcomes.done;

interface Props {
  nights: TrendView;
  of: "outcomes" | "cost";
  onPick: (date: string) => void;
}

export default function TrendChart({ nights, of, onPick }: Props) {
  const data = nights.map((night) => ({
    name: night.name,
    done: done(night),
    asking: night.outcomes.asking,
    stopped: night.outcomes.stopped + night.outcomes.reverted + night.outcomes.unfinished,
    cost: night.costUsd ?? 0,
    unknown: night.unknownCalls > 0 ? "?" : "",
  }));
  const still = { isAnimationActive: false, maxBarSize: 22, stackId: of };
  return (
    <BarChart
      responsive
      data={data}
      accessibilityLayer={false}
      margin={{ top: 16, right: 4, bottom: 0, left: 0 }}
      style={{ width: "100%", height: "100%", cursor: "pointer" }}
      onClick={({ activeLabel }) => {
        const picked = nights.find(({ name }) => name === activeLabel);
        if (picked) onPick(picked.date);
      }}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis dataKey="name" {...AXIS} minTickGap={18} tickFormatter={(name: string) => name.replace(/^\S+ /, "")} />
      <YAxis {...AXIS} width={40} allowDecimals={of === "cost"} tickFormatter={of === "cost" ? usd : undefined} />
      <Tooltip
        isAnimationActive={false}
        cursor={{ fill: "var(--color-wash)" }}
        content={({ label }) => {
          const night = nights.find(({ name }) => name === label);
          return (
            night && (
              <p className="max-w-56 rounded-lg border bg-card px-2.5 py-1.5 text-xs shadow-card">
                <b className="block font-medium">{night.name}</b>
                {of === "cost" ? night.cost : describeOutcomes(night.outcomes, true) || "Nothing ran."}
              </p>
            )
          );
        }}
      />
      {of === "cost" ? (
        // A bar of no height is not drawn, and would take the mark of an unknown cost with it.
        <Bar
          dataKey="cost"
          fill="var(--color-edge)"
          minPointSize={(_, index) => (data[index]?.unknown ? 1 : 0)}
          {...still}
        >
          <LabelList dataKey="unknown" position="top" fill="var(--color-ink)" fontSize={12} />
        </Bar>
      ) : (
        <>
          <Bar dataKey="done" fill="var(--color-edge)" {...still} />
          <Bar dataKey="stopped" fill="var(--color-card)" stroke="var(--color-soft)" {...still} />
          <Bar dataKey="asking" fill="var(--color-pink)" {...still} />
        </>
      )}
    </BarChart>
  );
}
