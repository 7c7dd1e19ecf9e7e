import type { Chief } from "@/lib/store";
import { openQuestionsAbout } from "./open";

const WORK_GONE = "work-gone:";

/** Of the question about landed work that a commit of the owner's has taken out, among other changes. */
export const workGoneCause = (project: string, commit: string) => `${WORK_GONE}${project}:${commit}`;

export const isWorkGone = ({ cause }: { cause: string }) => cause.startsWith(WORK_GONE);

export function isAskedWhereWorkIs(chief: Chief, orderId: string): boolean {
  return openQuestionsAbout(chief, orderId).some(isWorkGone);
}
