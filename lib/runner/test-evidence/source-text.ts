const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const WITH_HASH = new RegExp(String.raw`"""[^]*?"""|'''[^]*?'''|${QUOTED}|(?<![$\{])#.*`, "g");
const WITH_SLASHES = new RegExp(String.raw`${QUOTED}|\`(?:\\.|[^\`\\])*\`|/\*[^]*?\*/|(?<!\\)//.*`, "g");

/** Source without its comments, and with `""` for each string, so that a word in either is not taken for code. */
export function withoutText(path: string, source: string): string {
  const text = /\.(py|rb|bats|(ba|z|k)?sh)$/.test(path) ? WITH_HASH : WITH_SLASHES;
  return source.replace(text, (found) => (/^[#/]/.test(found) ? "" : '""'));
}
