import Link from "next/link";
import { useState } from "react";
import type { GET } from "@/app/api/drafts/unsent/route";
import { useDraftKeys, useDraftStore, useDraftsVersion } from "@/components/data/use-draft";
import { useView } from "@/components/data/use-view";
import { Fold, Output } from "@/components/run/output";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { clip } from "@/lib/text";

/** What the owner has typed and not sent, so that no words are out of reach once their question or run is gone. */
export function Unsent() {
  const drafts = useDraftStore();
  const keys = useDraftKeys();
  const input = { version: useDraftsVersion() };
  const { data } = useView<typeof GET>("/api/drafts/unsent", { input, enabled: keys.length > 0, keepPrevious: true });
  const unsent = data?.filter(({ key }) => keys.includes(key)) ?? [];
  if (unsent.length === 0) return null;
  return (
    <Section title={`Unsent · ${unsent.length}`}>
      <ul aria-label="Unsent" className="divide-y border-y">
        {unsent.map(({ key, title, href, text, covered, when }) => (
          <li key={key} className="flex items-start gap-2 py-2">
            <div className="wrap-anywhere min-w-0 flex-1 text-[13px]">
              {href ? (
                <Link href={href} prefetch={false} className="link">
                  {title}
                </Link>
              ) : (
                title
              )}{" "}
              <span className="text-soft text-xs">{when}</span>
              {covered ? (
                <CoveredText title={title} text={text} />
              ) : (
                <Fold title={clip(text, 70)}>
                  <Output label={title}>{text}</Output>
                </Fold>
              )}
            </div>
            <Button size="small" variant="ghost" aria-label={`Discard: ${title}`} onClick={() => drafts.discard(key)}>
              Discard
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

/** Today is often on screen in front of others, and settings may hold a password. */
function CoveredText({ title, text }: { title: string; text: string }) {
  const [shown, show] = useState(false);
  return (
    <div className="space-y-1.5">
      <button
        type="button"
        aria-expanded={shown}
        className="link py-0.5 text-soft text-xs"
        onClick={() => show(!shown)}
      >
        {shown ? "Hide" : "Show"} what you typed
      </button>
      {shown && <Output label={title}>{text}</Output>}
    </div>
  );
}
