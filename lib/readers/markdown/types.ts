/** Lines count from 0, and `end` is the last one. */
interface Span {
  line: number;
  end: number;
}

/** `dashed` is `[-]`, which is "dropped" to most and "begun" to Kiro. */
export type Box = "open" | "ticked" | "dashed";

/** A list item, or one line of a paragraph: people write fields and bare to-dos one a line. */
export interface Entry extends Span {
  kind: "item" | "text";
  /** Its first line as Markdown, without the bullet, the box or the mark of a quote. */
  text: string;
  /** The lines that an item wraps onto. */
  wrapped: string[];
  box: Box | null;
  indent: number;
  quoted: boolean;
  /** It goes on the paragraph of the line above. */
  adjoins: boolean;
  children: Block[];
}

/** A heading with all that is under it, or a label such as "Next:" with what it heads. */
export interface Section extends Span {
  kind: "section";
  /** Null for a label. */
  level: number | null;
  text: string;
  /** The text without its Markdown marks, and without a label's colon. */
  name: string;
  children: Block[];
}

export interface Table extends Span {
  kind: "table";
  header: string[];
  rows: { line: number; cells: string[] }[];
}

export type Block = Entry | Section | Table;

export interface Outline {
  /** The file's lines, with its comments emptied. */
  lines: string[];
  matter: Record<string, unknown>;
  /** The heading that names the whole file. */
  title: Section | null;
  blocks: Block[];
  /** The line of a code fence or comment that is never closed. */
  unclosed: number | null;
}
