const MASK = "[secret]";
/** Shorter values, such as "true" or a port, would be masked all over every log. */
const SHORTEST = 6;

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** A transcript is JSON that often holds JSON, so a secret may be escaped twice. */
function spellingsOf(secrets: readonly string[]): string[] {
  const long = secrets.filter((secret) => secret.length >= SHORTEST);
  return [...new Set(long.flatMap((secret) => [secret, inJson(secret), inJson(inJson(secret))]))];
}

/** Masks what starts before `until`, and returns the rest untouched. */
function maskUntil(text: string, spellings: string[], until: number): { masked: string; rest: string } {
  const found: [start: number, end: number][] = [];
  for (const secret of spellings) {
    for (let at = text.indexOf(secret); at >= 0 && at < until; at = text.indexOf(secret, at + secret.length)) {
      found.push([at, at + secret.length]);
    }
  }
  let masked = "";
  let done = 0;
  for (const [start, end] of found.sort((a, b) => a[0] - b[0])) {
    if (start >= done) masked += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return { masked: masked + text.slice(done, Math.max(done, until)), rest: text.slice(Math.max(done, until)) };
}

/** Where the text ends in something that the next chunk could complete to this secret. */
function unfinishedAt(text: string, secret: string): number {
  const first = secret.charAt(0);
  let at = text.indexOf(first, text.length - secret.length + 1);
  while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
  return at < 0 ? text.length : at;
}

export function maskSecrets(text: string, secrets: readonly string[]): string {
  return maskUntil(text, spellingsOf(secrets), text.length).masked;
}

/** Masks a stream, in which a secret may be split across chunks. */
export function streamMasker(secrets: readonly string[]) {
  const spellings = spellingsOf(secrets);
  let held = "";
  return {
    push(chunk: string): string {
      const text = held + chunk;
      const until = Math.min(text.length, ...spellings.map((secret) => unfinishedAt(text, secret)));
      const { masked, rest } = maskUntil(text, spellings, until);
      held = rest;
      return masked;
    },
    end: () => maskUntil(held, spellings, held.length).masked,
  };
}
