import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

/** Text from orders, repos and agents must not steer the terminal, or reorder what is read in it. */
export function plain(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (control) =>
    control === "\r" ? "" : "\ufffd",
  );
}

export function styled(style: Style, text: string): string {
  const wanted = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return wanted ? styleText(style, plain(text), { validateStream: false }) : plain(text);
}

/** A result, on stdout. */
export function print(text: string): void {
  console.log(plain(text));
}

/** A message, on stderr. */
export function printMessage(text: string): void {
  console.error(plain(text));
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined));
}

const MAX_WIDTH = 44;

/** Columns line up; the last one takes what is left. `colour` styles whole cells. */
export function printTable(
  head: string[],
  rows: string[][],
  colour: (cell: string, column: number) => Style | undefined = () => undefined,
): void {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\s*\n\s*/g, " ")));
  const widths = head.map((title, column) =>
    Math.min(
      MAX_WIDTH,
      cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), title.length),
    ),
  );
  const line = (row: string[], styleOf: typeof colour) =>
    row
      .map((cell, column) => {
        const padded = column === head.length - 1 ? cell : cell.padEnd(widths[column] ?? 0);
        const style = styleOf(cell, column);
        return style ? styled(style, padded) : plain(padded);
      })
      .join("  ")
      .trimEnd();
  console.log([line(head, () => "dim"), ...cells.map((row) => line(row, colour))].join("\n"));
}

export function indent(text: string, by = "  "): string {
  return text.replace(/^(?=.)/gm, by);
}

/** Deals with a listing that needs no layout: one asked for as JSON, or an empty one. */
export function printIfJsonOrEmpty(items: unknown[], options: { json?: boolean }, empty: string): boolean {
  if (options.json) printJson(items);
  else if (items.length === 0) printMessage(empty);
  return options.json || items.length === 0;
}
