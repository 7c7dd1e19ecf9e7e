/** The shell lines that `make` or `just` runs for some targets, and the files that they depend on. */
export function recipesFor(text: string, targets: string[]): { lines: string[]; needs: string[] } {
  const { rules, variables } = parse(text);
  const expand = (line: string, depth = 0): string =>
    line.replace(/(?<!\$)\$[({]([\w.-]+)[)}]|\{\{\s*([\w-]+)\s*\}\}/g, (_, make, just) =>
      depth < 8 ? expand(variables.get(make ?? just) ?? "", depth + 1) : "",
    );
  const words = (line: string) =>
    expand(line)
      .split(/[\s|]+/)
      .filter(Boolean);
  const first = rules.flatMap((rule) => words(rule.targets)).find((name) => !/^\.|%/.test(name));
  const wanted = new Set(targets.length ? targets : words(variables.get(".DEFAULT_GOAL") ?? first ?? ""));
  // A `$(shell …)` in a variable runs whatever the target.
  const lines = [...variables.values()].filter((value) => value.includes("$(shell "));
  for (const target of wanted)
    for (const rule of rules.filter((each) => words(each.targets).some((name) => matches(name, target)))) {
      const needs = words(rule.needs).filter((name) => !name.includes("%"));
      for (const name of needs) wanted.add(name);
      const automatic = (line: string) => line.replaceAll("$<", needs[0] ?? "").replaceAll("$^", needs.join(" "));
      lines.push(...rule.lines.map(automatic));
    }
  const asShell = (line: string) =>
    expand(line)
      .replace(/^[\s@+-]+/, "")
      .replaceAll("$(shell ", "$(")
      .replaceAll("$(wildcard ", "$(for ")
      .replaceAll("$$", "$");
  return { lines: lines.map(asShell), needs: [...wanted] };
}

/** The files that it includes. One that does not exist yet would be read once it does. */
export function includesOf(text: string): string[] {
  const lines = [...text.matchAll(/^(?:-|s)?(?:include|import\??)[ \t]+(.+)$/gm)];
  return lines.flatMap(([, names = ""]) =>
    names
      .replace(/#.*|["']/g, "")
      .split(/\s+/)
      .filter(Boolean),
  );
}

function matches(pattern: string, target: string): boolean {
  const [start = "", end] = pattern.split("%");
  return end === undefined ? pattern === target : target.startsWith(start) && target.endsWith(end);
}

function parse(text: string) {
  const rules: { targets: string; needs: string; lines: string[] }[] = [];
  const variables = new Map([
    ["MAKE", "make"],
    ["CURDIR", "."],
  ]);
  let defining: string | undefined;
  const append = (name: string, value: string, between: string) =>
    variables.set(name, variables.has(name) ? `${variables.get(name)}${between}${value}` : value);
  for (const line of text.replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
    const [, name, operator, value = ""] =
      /^ *(?:export |override )?([\w.-]+)\s*(:{0,2}=|[?+!]=)\s*(.*)/.exec(line) ?? [];
    const [, targets, needs = "", inline] = /^([^\s#][^:]*)::?([^;#]*)(?:;(.*))?/.exec(line) ?? [];
    if (/^(define|endef)\b/.test(line)) defining = line.split(/\s+/)[1] || undefined;
    else if (defining) append(defining, line.replace(/^[\s@+-]+/, ""), "\n");
    // Which of several values holds depends on conditions, so all of them count.
    else if (name) append(name, operator === "!=" ? `$(shell ${value})` : value.replace(/^"(.*)"$/, "$1"), " ");
    else if (/^\s/.test(line)) rules.at(-1)?.lines.push(line);
    else if (targets) rules.push({ targets, needs, lines: inline ? [inline] : [] });
  }
  return { rules, variables };
}

export function phonyTargets(text: string): string[] {
  const { rules, variables } = parse(text);
  const names = rules
    .filter(({ targets }) => targets.trim() === ".PHONY")
    .map(({ needs }) => needs)
    .join(" ");
  return names.replace(/\$[({]([\w.-]+)[)}]/g, (_, name) => variables.get(name) ?? "").split(/\s+/);
}
