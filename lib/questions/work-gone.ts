const WORK_GONE = "work-gone:";

/** Of the question about landed work that a commit of the owner's has taken out, among other changes. */
export const workGoneCause = (project: string, commit: string) => `${WORK_GONE}${project}:${commit}`;

/** That commit, if this is such a cause. */
export function removalIn(cause: string): string | null {
  return cause.startsWith(WORK_GONE) ? cause.slice(cause.lastIndexOf(":") + 1) : null;
}
