import type { POST } from "@/app/api/inbox/clear/route";
import { updateCachedView, useAction } from "@/components/data/use-action";
import { Button, ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import type { Inbox } from "@/lib/views";
import { InboxRow, InboxRows } from "./rows";

export function Proposals({ proposals, total }: { proposals: Inbox["proposals"]; total: number }) {
  const clear = useAction<typeof POST>("/api/inbox/clear", {
    optimistic: ({ ids }, cache) =>
      updateCachedView<Inbox>(cache, ["/api/inbox"], (inbox) => ({
        ...inbox,
        proposals: inbox.proposals.filter(({ id }) => !ids.includes(id)),
        counts: { ...inbox.counts, proposals: inbox.counts.proposals - ids.length },
      })),
  });
  return (
    <Section
      title={`New in the queue, as dialog orders · ${total}`}
      aside={
        proposals.length > 1 && (
          <Button size="small" variant="ghost" onClick={() => clear.mutate({ ids: proposals.map(({ id }) => id) })}>
            Mark all seen
          </Button>
        )
      }
    >
      <InboxRows total={total}>
        {proposals.map(({ id, title, body, prio, origin, notes, added }) => (
          <InboxRow
            key={id}
            actions={
              <>
                <ButtonLink size="small" href={`/queue?${new URLSearchParams({ q: id, order: id })}`}>
                  Open in the queue
                </ButtonLink>
                <Button size="small" variant="ghost" onClick={() => clear.mutate({ ids: [id] })}>
                  Seen
                </Button>
              </>
            }
          >
            <h3 className="font-medium">{title}</h3>
            <p className="text-soft text-xs">
              {id} · {prio} prio · from {origin} · {added}
            </p>
            {body && <p className="line-clamp-2 text-soft">{body}</p>}
            {notes.length > 0 && <p className="text-xs text-yellow">{notes.join(" ")}</p>}
          </InboxRow>
        ))}
      </InboxRows>
    </Section>
  );
}
