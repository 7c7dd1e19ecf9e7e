import { useState } from "react";
import type { GET } from "@/app/api/projects/status-file/route";
import { useView } from "@/components/data/use-view";
import { Output } from "@/components/run/output";
import { Marker } from "@/components/ui/marker";
import { ErrorState, Loading } from "@/components/ui/states";
import { countOf, DAY, listOf, shortSha } from "@/lib/text";
import { MAX_COUNTED_COMMITS, type RecentCommits } from "@/lib/types";
import type { ProjectView } from "@/lib/views";
import { ago } from "./project-facts";

const STALE_AFTER = 14 * DAY;

interface Props {
  project: ProjectView;
  now: number;
}

/** The status file's name and age. It opens to the whole file and the commits since, and is open where Chief found no structure. */
export function StatusSource({ project: { name, status, commits }, now }: Props) {
  const [open, setOpen] = useState(status.structured === false);
  const { file, changedAt, structured, statesBlockers, unread } = status;
  const changed = changedAt === null ? null : `changed ${ago(changedAt, now)}`;
  const count =
    commits && `${countOf(commits.count, "commit")}${commits.count === MAX_COUNTED_COMMITS ? " or more" : ""}`;
  return (
    <div className="space-y-1 text-soft text-xs">
      {structured === false && (
        <p>Chief found no status, next steps or blockers that it can pick out, so read the file itself.</p>
      )}
      {structured && unread && (
        <p>
          {status.next.length ? "More steps may stand" : "Chief cannot tell what is next. The file may say so"} under{" "}
          {listOf(
            unread.map((name) => `"${name}"`),
            3,
          )}
          .
        </p>
      )}
      <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="w-fit py-0.5 hover:text-ink">
          From <code className="font-mono">{file}</code>
          {changed && ", "}
          {now - (changedAt ?? now) > STALE_AFTER ? <Marker color="yellow">stale: {changed}</Marker> : changed}
          {changed && commits && commits.count > 0 && `, ${count} since`}
          {structured && !statesBlockers && ". Chief cannot tell from it what is blocked."}
        </summary>
        {open && (
          <div className="mt-1.5 space-y-3">
            <WholeFile project={name} />
            {changed && commits && commits.count > 0 && <Commits title="Commits since" commits={commits} now={now} />}
          </div>
        )}
      </details>
    </div>
  );
}

/** As it is written: a Markdown renderer would hide its comments and break its tables. */
function WholeFile({ project }: { project: string }) {
  const { data, error } = useView<typeof GET>("/api/projects/status-file", { input: { project } });
  if (error) return <ErrorState message={error.message} />;
  return data ? <Output label={`Status file of ${project}`}>{data.text}</Output> : <Loading what="Reading the file" />;
}

/** In place of a status file: what has happened, and what is open. */
export function WithoutStatusFile({ project: { commits, openWork = [], queue }, now }: Props) {
  const files = openWork.filter(({ count }) => count !== 0);
  return (
    <>
      {commits && (
        <Commits title="Recent commits" commits={{ ...commits, latest: commits.latest.slice(0, 4) }} now={now} />
      )}
      {(files.length > 0 || queue.top) && (
        <div>
          <h3 className="eyebrow">Open work</h3>
          <ul className="divide-y">
            {queue.top && (
              <Work
                where={`${countOf(queue.total, "order")} in the queue`}
                titles={[queue.top.title]}
                total={queue.total}
              />
            )}
            {files.map(({ file, count, first }) => (
              <Work
                key={file}
                where={count === null ? `${file}: preview it in the Inbox` : `${countOf(count, "item")} in ${file}`}
                titles={first}
                total={count ?? 0}
              />
            ))}
          </ul>
        </div>
      )}
      <p className="text-soft text-xs">No status file. Chief would read a STATUS.md with next steps and blockers.</p>
    </>
  );
}

function Work({ where, titles, total }: { where: string; titles: string[]; total: number }) {
  return (
    <li className="py-1.5">
      {[...titles, ...(titles.length < total ? ["…"] : [])].join(" · ")}
      <span className="block text-soft text-xs">{where}</span>
    </li>
  );
}

function Commits({ title, commits, now }: { title: string; commits: RecentCommits; now: number }) {
  return (
    <div>
      <h3 className="eyebrow">{title}</h3>
      <ul className="divide-y">
        {commits.latest.map(({ commit, subject, at }) => (
          <li key={commit} className="flex items-baseline justify-between gap-3 py-1.5">
            <span className="min-w-0 text-ink">{subject}</span>
            <span className="shrink-0 text-soft text-xs">
              <code className="font-mono">{shortSha(commit)}</code> {ago(at, now)}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
