import Link from "next/link";
import { CommitList } from "@/components/release/commit-list";
import { Marker } from "@/components/ui/marker";
import { countOf, shortSha } from "@/lib/text";
import type { LiveView } from "@/lib/views";

/** Merged against live, always with how Chief knows and since when. */
export function LiveStatus({ live, main }: { live: LiveView | "unreadable"; main: string }) {
  if (live === "unreadable") return <p className="text-soft">Unknown while the config is broken.</p>;
  if (!live) return <p className="text-soft">Chief does not deploy it.</p>;
  const { how, source, lookedAt, failing, gap, release, anyCommitPasses } = live;
  return (
    <>
      <p>
        <Gap live={live} main={main} />
      </p>
      {gap && gap.notLive > 0 && <CommitList label="Not live yet" commits={gap.latest} count={gap.notLive} />}
      {failing.length > 0 && (
        <p className="line-clamp-3" title={failing.join("\n")}>
          <Marker color="pink">A probe fails:</Marker> <span className="text-soft text-xs">{failing[0]}</span>
        </p>
      )}
      <p className="text-soft text-xs">
        {source} {how === "remembered" && "A deploy made without Chief since then would not show. "}
        {anyCommitPasses && "Its probe passes for any commit, so it tells nothing. "}
        {lookedAt && `Last look: ${lookedAt}. `}
        {release && (
          <>
            <Link href={`/log/release/${release.id}`} prefetch={false} className="link">
              Release {release.id}
            </Link>
            : {release.outcome}.
          </>
        )}
      </p>
    </>
  );
}

function Gap({ live: { how, commit, gap }, main }: { live: NonNullable<LiveView>; main: string }) {
  if (how === "unknown") return "Not known.";
  if (!commit) return "Nothing is live.";
  if (!gap) return <Marker color="yellow">{shortSha(commit)} is live, and your copy does not have it</Marker>;
  if (gap.notLive + gap.notOnMain === 0) return `All of ${main} is deployed.`;
  const parts = [
    gap.notLive > 0 && `${countOf(gap.notLive, "commit")} merged, not live`,
    gap.notOnMain > 0 && `${countOf(gap.notOnMain, "commit")} live, not on ${main}`,
  ];
  return <Marker color="yellow">{parts.filter(Boolean).join("; ")}</Marker>;
}
