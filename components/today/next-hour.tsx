import Link from "next/link";
import { Marker } from "@/components/ui/marker";
import { Section } from "@/components/ui/page";
import type { Suggestion } from "@/lib/views";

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
              href={order ? `/queue?${new URLSearchParams({ project, order })}` : "/projects"}
              prefetch={false}
              className="block px-2 pt-1.5 pb-1 hover:bg-card"
            >
              <span className="-mx-2 block truncate px-2 leading-6">
                <Marker color={order ? "blue" : null}>{title}</Marker>
              </span>
              <span className="block truncate text-soft text-xs leading-5">
                {project} · {why}
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  );
}
