/** The items of each key, in their order. An item may have several keys. An empty or missing one is no key. */
export function groupBy<Item>(
  items: Iterable<Item>,
  keysOf: (item: Item) => (string | null | undefined)[],
): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items)
    for (const key of keysOf(item)) if (key && !groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}
