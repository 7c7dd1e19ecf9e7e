/*
 * Reads a Seatbelt profile as macOS is documented to: of the rules for an operation, the last whose filters match
 * decides. A filter that is not known here throws, so that no rule is passed over unread.
 */

function parse(text) {
  const tokens = text.match(/;[^\n]*|#"[^"]*"|"(?:[^"\\]|\\.)*"|[()]|[^\s()]+/g).filter((token) => token[0] !== ";");
  const stack = [[]];
  for (const token of tokens) {
    if (token === "(") stack.push([]);
    else if (token === ")") stack.at(-2).push(stack.pop());
    else stack.at(-1).push(token[0] === '"' ? JSON.parse(token) : token[0] === "#" ? token.slice(2, -1) : token);
  }
  if (stack.length !== 1) throw new Error("The profile's brackets do not match.");
  return stack[0];
}

const covers = (named, operation) =>
  named === "default" || named === operation || (named.endsWith("*") && operation.startsWith(named.slice(0, -1)));

function matches([name, ...args], subject) {
  const { path = "", service = "" } = subject;
  switch (name) {
    case "require-all":
      return args.every((filter) => matches(filter, subject));
    case "require-not":
      return !matches(args[0], subject);
    case "literal":
      return path === args[0];
    case "subpath":
      return path === args[0] || path.startsWith(args[0].replace(/\/?$/, "/"));
    case "regex":
    case "path-regex":
      return new RegExp(args[0]).test(path);
    case "vnode-type":
      return subject.type === args[0];
    case "global-name":
      return service === args[0];
    case "global-name-prefix":
      return service.startsWith(args[0]);
    case "local":
    case "remote":
      if (args[0] === "unix-socket") return path !== "" && matches(args[1], subject);
      return subject.port !== undefined && ["*:*", "localhost:*", `localhost:${subject.port}`].includes(args[1]);
    default:
      throw new Error(`Unknown filter: ${name}`);
  }
}

/** `allows("file-read-data", { path })`. A subject may also have a `type`, a Mach `service` or a loopback `port`. */
export function seatbelt(profile) {
  const rules = parse(profile)
    .filter(([verb]) => verb !== "version")
    .map(([verb, ...rest]) => ({
      verb,
      operations: rest.filter((part) => typeof part === "string"),
      filters: rest.filter((part) => Array.isArray(part) && part[0] !== "with"),
    }));
  const unknown = rules.find(({ verb }) => verb !== "allow" && verb !== "deny");
  if (unknown) throw new Error(`Unknown rule: ${unknown.verb}`);
  return (operation, subject) =>
    rules.findLast(
      ({ operations, filters }) =>
        operations.some((named) => covers(named, operation)) &&
        (filters.length === 0 || filters.some((filter) => matches(filter, subject))),
    )?.verb === "allow";
}
