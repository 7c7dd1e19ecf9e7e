import Link from "next/link";
import { Marker } from "@/components/ui/marker";
import { Section } from "@/components/ui/page";
import type { Suggestion } from "@/lib/views/next-hour";

export function NextHour({ suggestions }: { suggestions: Suggestion[] }) {
  return (
    <Section title="Your next hour">
      {suggestions.length === 0 && (
        <p className="text-soft">No dialog order is ready for you, and no status file asks for anything.</p>
      )}
      <ul className="-mt-1">
        {suggestions.map(({ order, project, title, why }) => (
          <li key={order ?? `${project} ${title}`} className="border-b">
            <Link
              href={order ? `/queue?${new URLSearchParams({ q: order, order })}` : "/projects"}
              prefetch={false}
              title={`${title} (${project} · ${why})`}
              className="flex items-baseline justify-between gap-x-3 py-1 hover:bg-card max-sm:flex-wrap"
            >
              <span className="truncate px-2 py-0.5 leading-6">
                <Marker color={order ? "blue" : null}>{title}</Marker>
              </span>
              <span className="shrink-0 truncate text-soft text-xs max-sm:w-full max-sm:pl-2 sm:max-w-[48%]">
                {project} · {why}
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  );
}
