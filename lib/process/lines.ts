/** In characters. */
export const LONGEST_LINE = 2 * 1024 * 1024;

/** Splits a stream into lines. A line past `LONGEST_LINE` arrives in pieces, so memory stays bounded. */
export function lineSplitter(onLine: (line: string) => void) {
  let open = "";
  const end = () => {
    if (open) onLine(open);
    open = "";
  };
  return {
    push(chunk: string) {
      const lines = chunk.split("\n");
      const last = lines.pop() ?? "";
      for (const line of lines) {
        onLine(open + line);
        open = "";
      }
      open += last;
      if (open.length > LONGEST_LINE) end();
    },
    end,
  };
}
