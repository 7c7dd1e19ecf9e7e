import { Marker } from "@/components/ui/marker";
import { countOf, shortSha } from "@/lib/text";
import type { LiveView } from "@/lib/views";

type Known = Extract<LiveView, { state: "known" }>;

/** Merged against live, always with how Chief knows and since when. */
export function LiveStatus({ live, main }: { live: LiveView | null; main: string }) {
  if (!live) return <p className="text-soft">Unknown while the config is broken.</p>;
  switch (live.state) {
    case "no-deploy":
      return <p className="text-soft">Chief does not deploy it.</p>;
    case "unknown":
      return (
        <p className="text-soft">Not known: Chief has not deployed it yet. It finds out before the first deploy.</p>
      );
    case "unsettled":
      return (
        <p>
          <Marker color={live.failed ? "pink" : "yellow"}>Not known.</Marker> The {live.kind} of{" "}
          <code className="font-mono text-xs">{shortSha(live.commit ?? "")}</code>, begun at {live.at},{" "}
          {live.failed ? "failed" : "has not been accepted"}.
        </p>
      );
    case "known":
      return (
        <>
          <p>
            <Gap live={live} main={main} />
          </p>
          <p className="text-soft text-xs">{sourceOf(live)} A deploy made without Chief since then would not show.</p>
        </>
      );
  }
}

function Gap({ live: { commit, gap }, main }: { live: Known; main: string }) {
  if (!commit) return "Nothing is live.";
  if (!gap) return `Git cannot compare ${shortSha(commit)} with ${main}.`;
  if (gap.notLive + gap.notOnMain === 0) return `All of ${main} is deployed.`;
  const parts = [
    gap.notLive > 0 && `${countOf(gap.notLive, "commit")} merged, not live`,
    gap.notOnMain > 0 && `${countOf(gap.notOnMain, "commit")} live, not on ${main}`,
  ];
  return <Marker color="yellow">{parts.filter(Boolean).join("; ")}</Marker>;
}

function sourceOf({ by, commit, verified, at }: Known): string {
  const what = commit ? shortSha(commit) : "nothing";
  switch (by) {
    case "declared":
      return `You said at ${at} that ${what} is live.`;
    case "rollback":
      return `Chief rolled back to ${what} at ${at}.`;
    case "deploy":
      return `Chief deployed ${what} at ${at}${verified ? ", and a probe verified it" : ", unverified"}.`;
  }
}
