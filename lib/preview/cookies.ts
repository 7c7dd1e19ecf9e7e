const nameOf = (pair: string) => pair.split("=", 1)[0] ?? "";

/**
 * A browser shares its cookies among a host's ports, so those of its first request are sign-ins of the owner's other
 * servers. They are kept from the app. It gets what it has set itself, and what has a new name, as its pages set those.
 */
export class AppCookies {
  private foreign: Set<string> | undefined;
  private readonly own = new Set<string>();

  /** What the app may have of a `Cookie` header. */
  filter(header = ""): string {
    const pairs = header.split(/; */).filter(Boolean);
    this.foreign ??= new Set(pairs.map(nameOf));
    return pairs.filter((pair) => this.own.has(pair) || !this.foreign?.has(nameOf(pair))).join("; ");
  }

  /** Takes an answer's `Set-Cookie` headers. */
  note(headers: string[] = []): void {
    for (const header of headers) this.own.add(header.split(";", 1)[0]?.trim() ?? "");
  }
}
