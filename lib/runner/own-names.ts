import { type Change, newLinesOf, type Repo, splitOutput, tryGit } from "@/lib/git";

// The names that a change brought into a repo outlast a formatter, and often a port.

const MAX_NAMES = 40;
const COMPOUND = /[a-z\d][A-Z]|[a-z\d]_[a-z]/;

/** `grossPrice` and `gross_price` are both `gross_price`. */
const spelled = (word: string) => word.replace(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase();

/** Those of several words, if it has any: a single word may be the language's. */
export async function newNamesOf(repo: Repo, change: Change): Promise<string[]> {
  const words = (await newLinesOf(repo, change)).flatMap((line) => line.match(/\b[a-z]\w{3,}/gi) ?? []);
  const defined = words.filter((word) => COMPOUND.test(word) && !/^to[A-Z]/.test(word));
  for (const candidates of [defined, words]) {
    const names = [...new Set(candidates.map(spelled))].sort((a, b) => b.length - a.length).slice(0, MAX_NAMES);
    const old = await namesIn(repo, change.from, names);
    if (names.length > old.size) return names.filter((name) => !old.has(name));
  }
  return [];
}

/** Those of the names that a commit has in these paths, or in any file that `counts`. */
export async function namesIn(
  repo: Repo,
  commit: string,
  names: string[],
  paths: string[] = [],
  counts: (path: string) => boolean = () => true,
): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  const plain = (name: string) => name.replaceAll("_", "").toLowerCase();
  const input = names.flatMap((name) => [name, plain(name)]).join("\n");
  const args = ["grep", "-z", "-I", "-o", "-w", "-i", "--no-line-number", "--no-column", "--no-color", "-F", "-f", "-"];
  const { out } = await tryGit(repo, [...args, commit, "--", ...paths], { input, firstBytes: 2 ** 24 });
  const rows = splitOutput(out, "\n").map((row) => row.slice(commit.length + 1).split("\0"));
  const found = new Set(rows.flatMap(([path = "", word = ""]) => (counts(path) ? plain(word) : [])));
  return new Set(names.filter((name) => found.has(plain(name))));
}
