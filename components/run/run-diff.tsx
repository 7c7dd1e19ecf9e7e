import { Button } from "@/components/ui/button";
import { ErrorState, Loading } from "@/components/ui/states";
import type { ReviewFinding } from "@/lib/agents";
import { countOf, shortSha } from "@/lib/text";
import type { Commenting } from "./comments";
import { DiffOfFile, LineCounts } from "./diff-file";
import { Findings } from "./findings";
import { LineComments } from "./line-comments";
import { useDiff } from "./use-diff";

interface Props {
  run: number;
  commit: string;
  /** An earlier commit of the run, to show only what has changed since. */
  since?: string;
  findings: ReviewFinding[];
  stray?: string[] | null;
  commenting?: Commenting;
}

export function RunDiff({ run, commit, since, findings, stray, commenting }: Props) {
  const { data: diff, error, refetch } = useDiff({ run, commit, since });
  if (error) {
    const again = (
      <Button size="small" onClick={() => refetch()}>
        Look again
      </Button>
    );
    return <ErrorState message={error.message} action={again} />;
  }
  if (!diff) return <Loading what="Reading the diff" />;
  const { files, total, base } = diff;
  // A reviewer may name a file by its path in the worktree, or from "./".
  const fileOf = ({ file }: ReviewFinding) =>
    files.find(({ path }) => path === file?.replace(/^\.\//, "")) ??
    files
      .filter(({ path }) => file?.startsWith("/") && file.endsWith(`/${path}`))
      .sort((a, b) => b.path.length - a.path.length)[0];
  const owners = findings.map(fileOf);
  const earlier = commenting ? diff.earlier : [];
  const notListed = ({ file }: { file: string }) => !files.some(({ path }) => path === file);
  const range = `${shortSha(base)}..${shortSha(commit)}`;
  return (
    <div className="space-y-3">
      <p className="text-soft text-xs">
        {countOf(total.files, "file")} <LineCounts {...total} /> · <code className="font-mono">{range}</code>
        {commenting && " · Click a line's number to comment on it."}
      </p>
      <Findings findings={findings.filter((_, index) => !owners[index])} />
      <LineComments
        earlier={earlier.filter(notListed)}
        unsent={commenting?.comments.filter(notListed) ?? []}
        commenting={commenting}
      />
      {files.map((file) => (
        <DiffOfFile
          key={`${base} ${commit} ${file.path}`}
          {...{ run, commit, since, file, commenting }}
          earlier={earlier.filter((comment) => comment.file === file.path)}
          findings={findings.filter((_, index) => owners[index] === file)}
          stray={stray?.includes(file.path) ?? false}
        />
      ))}
      {total.files > files.length && (
        <p className="rounded-lg bg-yellow-wash px-3 py-2">
          {countOf(total.files - files.length, "more file")} changed and not listed. In the repo,{" "}
          <code className="font-mono text-xs">git diff {range}</code> shows them all.
        </p>
      )}
    </div>
  );
}
