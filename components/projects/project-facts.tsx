import Link from "next/link";
import type { ReactNode } from "react";
import { countOf, formatDuration, MINUTE, shortSha } from "@/lib/text";
import type { ProjectView } from "@/lib/views";
import { LiveStatus } from "./live";
import { RehearsalResult } from "./rehearsal";

export const ago = (at: number, now: number) =>
  now - at < 2 * MINUTE ? "just now" : `${formatDuration(now - at).replace(/ h \d+ min$/, " h")} ago`;

export const queueLink = (query: Record<string, string>) => `/queue?${new URLSearchParams(query)}`;

/** What git, the queue and Chief's own records say, beside what the status file says. */
export function ProjectFacts({ project, now }: { project: ProjectView; now: number }) {
  const { name, git, branch, queue, fetchFailure } = project;
  const states = Object.entries(queue.states).map(
    ([state, n]) => `${n} ${state === "open" ? "not approved" : state === "needs-you" ? "waiting for you" : state}`,
  );
  const notes = git && [
    git.changes ? countOf(git.changes, "uncommitted file") : "clean",
    git.checkedOut !== branch && (git.checkedOut ? `${git.checkedOut} is checked out` : "detached"),
    git.upstream?.ahead && `${git.upstream.ahead} ahead of ${git.upstream.name}`,
    git.upstream?.behind && `${git.upstream.behind} behind ${git.upstream.name} as last fetched`,
  ];
  return (
    <dl className="grid grid-cols-[3.25rem_minmax(0,1fr)] content-start gap-x-3 gap-y-2.5 text-[13px]">
      <Fact name="Queue">
        {queue.total === 0 ? (
          <p className="text-soft">No open order.</p>
        ) : (
          <>
            <Link href={queueLink({ project: name })} prefetch={false} className="link">
              {countOf(queue.total, "order")}
            </Link>
            <span className="text-soft">: {states.join(", ")}</span>
            <p className="truncate text-soft text-xs">First: {queue.top?.title}</p>
          </>
        )}
      </Fact>
      {git && (
        <>
          <Fact name="Git">
            <p>
              <code className="font-mono text-xs">
                {branch} {shortSha(git.head)}
              </code>{" "}
              <span className="text-soft">· {notes?.filter(Boolean).join(" · ")}</span>
            </p>
            <p className="truncate text-soft text-xs" title={git.subject}>
              {ago(git.committedAt, now)}: {git.subject}
            </p>
            {git.upstream && git.upstream.ahead > 0 && git.upstream.behind > 0 && (
              <p>
                {branch} and {git.upstream.name} have diverged. Orders still land on {branch}
                {project.live === null ? "." : ", but a release waits until you merge or rebase."}
              </p>
            )}
            {fetchFailure && (
              <p>
                Chief&apos;s last fetch failed {ago(fetchFailure.at, now)}.{" "}
                <span className="line-clamp-2 text-soft text-xs" title={fetchFailure.detail}>
                  {fetchFailure.detail}
                </span>
              </p>
            )}
            {project.mainFails === git.head && <p>This commit fails the check, so approved orders wait.</p>}
          </Fact>
          <Fact name="Live">
            <LiveStatus live={project.live} main={branch ?? "main"} />
          </Fact>
          <Fact name="Set-up">
            {project.lacksCheck && (
              <p>
                No check command, so nothing is built.{" "}
                <Link href={`/settings?${new URLSearchParams({ project: name })}`} prefetch={false} className="link">
                  Set one
                </Link>
              </p>
            )}
            <RehearsalResult rehearsal={project.rehearsal} />
          </Fact>
        </>
      )}
    </dl>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-soft">{name}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}
