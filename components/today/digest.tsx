import { Check } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import type { POST } from "@/app/api/today/read/route";
import { ActionButton } from "@/components/actions/action-button";
import { useAction } from "@/components/data/use-action";
import { BuilderNotes } from "@/components/run/builder-notes";
import { useCommands } from "@/components/shell/commands";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cx } from "@/components/ui/cx";
import { Inline } from "@/components/ui/inline";
import { Markdown } from "@/components/ui/markdown";
import { Marker } from "@/components/ui/marker";
import { Section } from "@/components/ui/page";
import { countOf } from "@/lib/text";
import type { DigestChange, DigestProject, DigestView } from "@/lib/views";

/** What has landed, by project. What the owner has read is folded into one line. */
export function Digest({ digest }: { digest: DigestView }) {
  const [showRead, setShowRead] = useState(false);
  // What is marked here stays in its place, so that a second click does not hit something else.
  const [marked, setMarked] = useState<number[]>([]);
  const save = useAction<typeof POST>("/api/today/read");
  const mark = (changes: DigestChange[], read: boolean) => {
    setMarked((runs) => [...runs, ...changes.map(({ run }) => run)]);
    save.mutate({ changes: changes.map(({ run, live }) => ({ run, live })), read });
  };
  const all = digest.projects.flatMap(({ changes }) => changes);
  const unread = all.filter(({ read }) => !read);
  const isShown = ({ run, read }: DigestChange) => !read || showRead || marked.includes(run);
  const folded = all.filter((change) => !isShown(change)).length;
  const markAll = () => mark(unread, true);
  useCommands("What changed", [{ title: "Mark all changes as read", run: markAll, disabled: unread.length === 0 }]);
  if (all.length === 0) return null;

  const projects = digest.projects
    .map((project) => ({ ...project, changes: project.changes.filter(isShown) }))
    .filter(({ changes }) => changes.length > 0);
  return (
    <Section
      title={`What changed${unread.length ? ` · ${unread.length + digest.moreUnread} unread` : ""}`}
      aside={
        unread.length > 0 && (
          <button
            type="button"
            onClick={(event) => event.detail < 2 && markAll()}
            className="link -my-3 shrink-0 py-3 text-soft text-xs"
          >
            Mark all as read
          </button>
        )
      }
    >
      {projects.length > 0 && (
        <Card className="mb-2 divide-y px-4">
          {projects.map((project) => (
            <Project key={project.name} project={project} onMark={mark} />
          ))}
        </Card>
      )}
      <p className="text-[13px] text-soft empty:hidden">
        {digest.moreUnread > 0 && `${countOf(digest.moreUnread, "older change")} will show once you have read these. `}
        {folded > 0 && (
          <button type="button" onClick={() => setShowRead(true)} className="link py-1">
            Show {countOf(folded, "change")} that you have read
          </button>
        )}
      </p>
    </Section>
  );
}

function Project({
  project,
  onMark,
}: {
  project: DigestProject;
  onMark(changes: DigestChange[], read: boolean): void;
}) {
  const { name, source, probeFails, changes } = project;
  const read = changes.every((change) => change.read);
  return (
    <article aria-label={`Changes in ${name}`} className="py-3">
      <header className="flex items-start justify-between gap-3">
        <p className="wrap-anywhere min-w-0 pt-1 text-soft text-xs">
          <span className="mr-2 font-medium font-mono text-[13px] text-ink">{name}</span>
          {probeFails && <Marker color="pink">A probe fails.</Marker>} {source}
        </p>
        <Button
          size="small"
          variant="ghost"
          className="-mr-2 max-md:-my-2 max-md:h-11"
          aria-label={read ? `Read: ${name}. Mark as unread` : `Mark as read: ${name}`}
          onClick={(event) => event.detail < 2 && onMark(changes, !read)}
        >
          {read && <Check size={13} />} {read ? "Read" : "Mark as read"}
        </Button>
      </header>
      <ul className="mt-1 space-y-2.5">
        {changes.map((change) => (
          <Change key={change.run} change={change} />
        ))}
      </ul>
    </article>
  );
}

function Change({ change }: { change: DigestChange }) {
  const { run, order, title, standing, summaries, read, canRevert } = change;
  return (
    <li className="flex items-start gap-2">
      <span className={cx("mt-2 size-1.5 shrink-0 rounded-full", !read && "bg-ink")}>
        <span className="sr-only">{read ? "Read: " : "Unread: "}</span>
      </span>
      <div className="wrap-anywhere min-w-0 flex-1">
        <Link
          href={`/log/${run}`}
          prefetch={false}
          className={cx("mr-1 text-[15px] hover:underline", read && "text-soft")}
        >
          {title}
        </Link>{" "}
        <span className="text-soft text-xs">{standing}</span>
        {summaries.map((summary, index) => (
          <div key={summary} className="flex gap-1 text-[13px] text-soft">
            {index > 0 && <span className="shrink-0">Later: </span>}
            <Markdown className={cx("min-w-0", index ? "line-clamp-2" : "line-clamp-4")}>{summary}</Markdown>
          </div>
        ))}
        {change.previewTrouble && (
          <p className="mt-1 line-clamp-3 border-yellow border-l-2 pl-2.5 text-[13px]">
            <Inline>{change.previewTrouble}</Inline>
          </p>
        )}
        <BuilderNotes notes={change} className="mt-1" />
      </div>
      {canRevert && (
        <ActionButton
          size="small"
          variant="ghost"
          className="-mr-2 max-md:h-11"
          aria-label={`Revert ${title}`}
          action={{ do: "revert", order, run }}
        >
          Revert…
        </ActionButton>
      )}
    </li>
  );
}
