import { shortSha } from "@/lib/text";

/** `count` is how many there are in all. */
export function CommitList({
  label,
  commits,
  count,
}: {
  label: string;
  commits: { commit: string; subject: string }[];
  count: number;
}) {
  return (
    <ul aria-label={label} className="my-1 space-y-0.5 text-xs">
      {commits.map(({ commit, subject }) => (
        <li key={commit} title={subject} className="truncate">
          <code className="font-mono text-soft">{shortSha(commit)}</code> {subject}
        </li>
      ))}
      {count > commits.length && <li className="text-soft">and {count - commits.length} more</li>}
    </ul>
  );
}
