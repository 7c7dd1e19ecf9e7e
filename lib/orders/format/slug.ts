const MAX_CHARACTERS = 48;
/** File names end at 255 bytes, and macOS may store a Hangul syllable as three characters. */
const MAX_BYTES = 72;
/** A slug that is written out may be longer than one that Chief makes, which leaves room for a suffix. */
const MAX_WRITTEN_BYTES = 120;

/** A short name that is valid in a git branch and as a file name. Different titles can give the same one. */
export function slugify(title: string): string {
  const words = fold(title.slice(0, 1000))
    .replace(/['’\p{Default_Ignorable_Code_Point}]/gu, "")
    .normalize("NFC")
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  const whole = words?.join("-") ?? "order";
  const kept = [...whole].slice(0, MAX_CHARACTERS);
  while (Buffer.byteLength(kept.join("")) > MAX_BYTES) kept.pop();
  const slug = kept.join("");
  if (slug === whole || whole[slug.length] === "-") return slug;
  const lastGap = slug.lastIndexOf("-");
  return lastGap > slug.length / 2 ? slug.slice(0, lastGap) : slug;
}

/** The slug that a name in a heading or an id stands for. Unlike `slugify`, it keeps `bump_node` and `v1.2`. */
export function readSlug(name: string): string {
  const slug = fold(name);
  const usable =
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*$/u.test(slug) &&
    !/\.\.|\.(lock)?$|\p{Default_Ignorable_Code_Point}/u.test(slug) &&
    Buffer.byteLength(slug) <= MAX_WRITTEN_BYTES;
  return usable ? slug : slugify(name);
}

export function slugInWords(slug: string): string {
  const words = slug.replace(/[-_]+/g, " ").trim();
  return words.replace(/^./u, (first) => first.toUpperCase()).normalize("NFC");
}

function fold(text: string): string {
  return text.toLowerCase().normalize("NFC");
}
