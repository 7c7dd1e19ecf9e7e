import { forEachChild, parse, type Redirection, type SyntaxNode, type Word, type WordPart } from "unbash";

/** One program with its arguments. Assignments are words too, as `NAME=value`. */
export interface SimpleCommand {
  words: string[];
  /** The files of its `>` and `<`. */
  writes: string[];
  reads: string[];
}

/** A word without its quotes. Variables stay as written; a `$(…)` is a command of its own. */
function textOf(node: Word | WordPart): string {
  if (node.type === "CommandExpansion" || node.type === "ProcessSubstitution") return "";
  if (node.type === "DoubleQuoted" || (node.type === "Word" && node.parts))
    return (node.parts ?? []).map(textOf).join("");
  return "value" in node ? node.value : node.text;
}

/** The simple commands in a shell line, nested ones before the one that holds them. A broken line gives what it can. */
export function commandsIn(line: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];

  const redirect = (command: SimpleCommand, node: Redirection, piped: boolean) => {
    if (node.type === "HereDoc") {
      // What `cat` is given is only text, unless it is piped on. Any other program may run it.
      if (command.words[0] === "cat" && !piped) return;
      command.words.push(node.body.text);
      commands.push(...commandsIn(node.body.text));
    } else if (node.target) {
      const into = node.type === "HereString" ? "words" : node.operator.includes(">") ? "writes" : "reads";
      command[into].push(textOf(node.target));
    }
  };

  const visit = (node: SyntaxNode, piped: boolean) => {
    forEachChild(node, (child) => visit(child, node.type === "Pipeline" && child !== node.commands.at(-1)));
    const command: SimpleCommand = { words: [], writes: [], reads: [] };
    if (node.type === "Command") {
      for (const part of [...node.prefix, node.name, ...node.args]) {
        if (part?.type === "Word") command.words.push(textOf(part));
        else if (part?.type === "Assignment")
          command.words.push(part.value.type === "Word" ? `${part.name}=${textOf(part.value)}` : part.text);
      }
    } else if (node.type === "For") command.words.push("for", ...(node.wordlist ?? []).map(textOf));
    else if (node.type === "TestUnary") command.words.push("test", node.operator, textOf(node.operand));
    else if (node.type !== "Redirected") return;
    for (const each of "redirects" in node ? node.redirects : []) redirect(command, each, piped);
    commands.push(command);
  };

  visit(parse(line), false);
  return commands;
}
