import { parseDocument } from "yaml";
import { checkTimeLimit } from "../time-limit";

const MAX_MATTER = 16 * 1024;
const MAX_LINES = 200;

interface FrontMatter {
  matter: Record<string, unknown>;
  start: number;
}

/** The keys of the front matter, and the line after it. Every value is text, or a list or map of texts. */
export function readFrontMatter(lines: string[]): FrontMatter {
  const own = readBlock(lines);
  const [key] = Object.keys(own.matter);
  // A tool that fails to replace the block writes its new one over the old ones.
  let { start } = own;
  while (key !== undefined) {
    const older = readBlock(lines.slice(start, start + MAX_LINES));
    if (!Object.hasOwn(older.matter, key)) break;
    start += older.start;
  }
  return { ...own, start };
}

function readBlock(lines: string[]): FrontMatter {
  checkTimeLimit();
  const first = lines.findIndex(Boolean);
  // A rule over a title is not front matter.
  const opens =
    lines[first] === "---" &&
    /^[\p{L}_][^:]*:/u.test(lines.slice(first + 1, first + 4).find((line) => /^[^#]/.test(line)) ?? "");
  const end = opens ? lines.findIndex((line, at) => at > first && /^(---|\.\.\.)$/.test(line)) : -1;
  if (end < 0) return { matter: {}, start: 0 };
  const yaml = lines
    .slice(first + 1, end)
    .join("\n")
    .slice(0, MAX_MATTER);
  // People and tools leave out the quotes that YAML wants: "title: Fix: the footer", "assignee: @sam".
  const quoted = yaml.replace(
    /^([\w-]+: +)([@`].*|[^\s"'[{|>].*: .*)$/gm,
    (_, key, value) => key + JSON.stringify(value),
  );
  try {
    const data: unknown = parseDocument(quoted, { schema: "failsafe", uniqueKeys: false, logLevel: "silent" }).toJS();
    return { matter: { ...(typeof data === "object" ? data : null) }, start: end + 1 };
  } catch {
    return { matter: {}, start: end + 1 };
  }
}
