import { useState } from "react";
import { Segmented } from "@/components/ui/segmented";
import { Loading } from "@/components/ui/states";
import type { FinalGate } from "@/lib/views";
import { useComments } from "./comments";
import { RunDiff } from "./run-diff";
import { useDiff } from "./use-diff";

const VIEWS = ["since", "whole"] as const;
const LABELS = { since: "Since you last looked", whole: "The whole change" };

/** The diff at gate two. From the second round on, it opens on what has changed since the owner's last answer. */
export function GateDiff({ run, gate }: { run: number; gate: FinalGate }) {
  const { commit, stray, verdicts, lastLook } = gate;
  const commenting = useComments(run);
  const [view, setView] = useState<(typeof VIEWS)[number]>("since");
  const news = useDiff({ run, commit, since: lastLook?.commit }, lastLook !== null);
  if (lastLook && news.isPending) return <Loading what="Reading the diff" />;
  const hasNews = lastLook !== null && (news.data?.total.files ?? 0) > 0;
  const findings = verdicts.flatMap((verdict) => verdict.findings).filter(({ file }) => file);
  return (
    <div className="space-y-3">
      {hasNews && <Segmented label="Diff" options={VIEWS} labels={LABELS} value={view} onChange={setView} />}
      {lastLook && (
        <p className="wrap-anywhere whitespace-pre-wrap text-[13px] text-soft">
          You last answered here at {lastLook.when}
          {lastLook.words ? `: “${lastLook.words}”` : "."}{" "}
          {news.error && `What has changed since cannot be shown, so this is the whole change. ${news.error.message}`}
          {news.data && !hasNews && "Nothing in the change differs from what you saw then."}
        </p>
      )}
      <RunDiff
        {...{ run, commit, findings, stray, commenting }}
        since={hasNews && view === "since" ? lastLook.commit : undefined}
      />
    </div>
  );
}
