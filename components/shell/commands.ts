import { useLayoutEffect, useRef } from "react";

/** Something that a page can do. Cmd-K lists it, and with `keys` so does the `?` help. */
export interface PageCommand {
  title: string;
  /** Any of these does it: an event's `key` ("a", "A", "ArrowDown"), "mod+k", "alt+ArrowUp", or a pair, "g q". */
  keys?: string[];
  run: () => void;
  disabled?: boolean;
  /** Left out of Cmd-K, like "next row". */
  keysOnly?: boolean;
  /** Holding the key repeats it. Never for a triage action, which would then mark unread orders. */
  repeats?: boolean;
}

export interface CommandGroup {
  name: string;
  commands: PageCommand[];
}

const groups = new Set<{ current: CommandGroup }>();

/** Offers the commands while the component is on screen. They need no memoising. */
export function useCommands(name: string, commands: PageCommand[]): void {
  const group = useRef({ name, commands });
  useLayoutEffect(() => {
    group.current = { name, commands };
  });
  // Before the paint, or a key could still reach what has just left the screen.
  useLayoutEffect(() => {
    groups.add(group);
    return () => void groups.delete(group);
  }, []);
}

/** Groups of one name are merged, and the page's own come first. */
export function commandGroups(): CommandGroup[] {
  const merged = new Map<string, PageCommand[]>();
  for (const { current } of groups)
    merged.set(current.name, [...(merged.get(current.name) ?? []), ...current.commands]);
  const rankOf = (name: string) => ["Go to", "Chief"].indexOf(name);
  return [...merged].map(([name, commands]) => ({ name, commands })).sort((a, b) => rankOf(a.name) - rankOf(b.name));
}
