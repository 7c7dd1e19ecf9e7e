import type { Nodes } from "mdast";
import { fromMarkdown, type Options } from "mdast-util-from-markdown";
import { checkTimeLimit } from "../time-limit";

const BLOCKS = "list blockQuote headingAtx thematicBreak codeIndented codeFenced htmlFlow definition";
const OPTIONS: Options = { extensions: [{ disable: { null: BLOCKS.split(" ") } }] };

/** Nested marks cost the parser the square of their number. No title or summary reaches past these limits. */
const MAX_LENGTH = 2000;
const MAX_MARKS = 120;
const MARK = /[*`[<\\]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

/** Most lines have no other marks than these, and setting the parser up for each would be most of a file's time. */
const CODE = /(?<![`\\])`([^`]+)`(?!`)/g;
const BOLD = /(?<![*\\])\*\*(?![\s./])([^*]+)(?<![\s\\])\*\*(?!\*|\.\p{L})/gu;

/** One line without its Markdown marks. Code keeps its text, and so do `snake_case`, `2 * 3` and `Vec<T>`. */
export function plainText(markdown: string): string {
  return (withoutSimpleMarks(markdown) ?? parsed(markdown)).replace(/(\s|&nbsp;|<br ?\/?>(?=\s*$))+/g, " ").trim();
}

function withoutSimpleMarks(markdown: string): string | null {
  if (markdown.length > MAX_LENGTH || markdown.includes("\0")) return null;
  const code = [...markdown.matchAll(CODE)].map(([, text]) => text);
  const rest = markdown.replace(CODE, "\0").replace(BOLD, "$1");
  return rest.search(MARK) < 0 ? rest.replaceAll("\0", () => code.shift() ?? "") : null;
}

function parsed(markdown: string): string {
  checkTimeLimit(20);
  const opening = markdown.slice(0, MAX_LENGTH);
  const marks = [...opening.matchAll(MARK)];
  const head = opening.slice(0, marks[MAX_MARKS]?.index);
  return marks.length > 0 ? textOf(fromMarkdown(head, OPTIONS), head) + markdown.slice(head.length) : markdown;
}

function textOf(node: Nodes, source: string): string {
  const end = node.position?.end.offset ?? 0;
  const written = source.slice(node.position?.start.offset, end);
  switch (node.type) {
    case "inlineCode":
      return node.value;
    case "image":
      return "";
    case "html":
      return written.startsWith("<!--") ? "" : written;
    case "text":
      // CommonMark takes "**状态：**已上线" for no bold text, as no space follows it.
      return written.replace(/\*\*(\S.*?)\*\*/g, "$1").replace(/\\([*_#[\]`])/g, "$1");
    case "strong":
    case "emphasis":
      // "__str__", "__init__.py" and "src/*.ts, lib/*.ts"
      if (/^\.\p{L}/u.test(source.slice(end, end + 2)) || /^[*_]+[./]|^__[a-z]+__$/.test(written)) return written;
  }
  return "children" in node ? node.children.map((child) => textOf(child, source)).join("") : written;
}
