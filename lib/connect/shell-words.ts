export interface Command {
  words: string[];
  /** The files of its `>` and `<`. */
  writes: string[];
  reads: string[];
}

const PIECE =
  /(?<quoted>'[^']*')|\\(?<escaped>.)|(?<open>\$\(|[<>]\()|(?<redirect>(?:&|\d)?>[>|&]?|<<<|<<-?|<>?)|(?<end>[;&|\n()`])|(?<other>.)/sy;

/** What `cat` is given as a literal here-document is only text, unless it is piped on. */
const LITERAL_TEXT = /(\bcat\b[^\n|]{0,500}<<-?\s*(['"])(\w+)\2[^\n|]{0,500})\n(?:.*?\n)??\t*\3(?=\n|$)/gs;

/**
 * The simple commands in a shell line, those inside `$(…)` too, with quotes taken off and variables left as written.
 * It is no shell: it sees what an agent writes in good faith.
 */
export function commandsIn(line: string): Command[] {
  const text = line.replace(LITERAL_TEXT, "$1");
  const commands: Command[] = [];
  const begin = (closer = "") => ({
    closer,
    command: { words: [], writes: [], reads: [] } as Command,
    into: "words" as keyof Command,
    word: null as string | null,
    inQuotes: false,
  });
  const outer: ReturnType<typeof begin>[] = [];
  let now = begin();
  const endWord = () => {
    if (now.word === null) return;
    now.command[now.into].push(now.word);
    Object.assign(now, { word: null, into: "words" });
  };
  const endCommand = () => {
    endWord();
    commands.push(now.command);
    now = begin(now.closer);
  };
  const add = (characters: string) => {
    now.word = (now.word ?? "") + characters;
  };

  for (let at = 0; at < text.length; ) {
    PIECE.lastIndex = at;
    const match = PIECE.exec(text);
    const { quoted, escaped, open, redirect, end } = match?.groups ?? {};
    const special = escaped !== undefined || open === "$(" || end === "`";
    const piece = now.inQuotes && !special ? text.charAt(at) : (match?.[0] ?? " ");
    at += piece.length;

    if (escaped !== undefined) add(escaped === "\n" ? "" : escaped);
    else if (piece === '"') {
      now.inQuotes = !now.inQuotes;
      add("");
    } else if (piece === now.closer && (!now.inQuotes || piece === "`")) {
      endCommand();
      now = outer.pop() ?? begin();
    } else if (piece === open || piece === "`") {
      outer.push(now);
      now = begin(piece === "`" ? "`" : ")");
    } else if (now.inQuotes) add(piece);
    else if (quoted) add(quoted.slice(1, -1));
    else if (redirect) {
      endWord();
      now.into = redirect.includes(">") ? "writes" : redirect === "<" ? "reads" : "words";
    } else if (end) endCommand();
    else if (/\s/.test(piece)) endWord();
    else add(piece);
  }
  for (const unclosed of [now, ...outer]) {
    now = unclosed;
    endCommand();
  }
  return commands;
}
