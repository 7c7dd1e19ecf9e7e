import type { LoadedSetup } from "@/lib/instructions";

/** What a status file says. */
export interface StatusReading {
  summary: string;
  next: string[];
  blockers: string[];
  /** What the file asks of the owner. */
  owner: string[];
  /** False where the summary is only the file's opening, and no list was found. */
  structured?: boolean;
  /** It has a place for blockers. Without one, an empty list says nothing. */
  statesBlockers?: boolean;
  /** The headings that Chief does not know, under which next steps may stand. */
  unread?: string[];
}

export interface ProjectStatus extends StatusReading {
  /** The status file, relative to the repo; null if there is none. */
  file: string | null;
  /** When it last changed, in epoch milliseconds. */
  changedAt: number | null;
  /** The version of the file that was read. */
  stamp?: string;
}

/** Main's commits since the status file changed, or its latest ones where there is no such file. */
export interface RecentCommits {
  /** Counted up to `MAX_COUNTED_COMMITS`. */
  count: number;
  latest: { commit: string; subject: string; at: number }[];
}

export const MAX_COUNTED_COMMITS = 100;

/** The open items of a task file. */
export interface OpenWork {
  file: string;
  stamp: string;
  /** Null if it could not be read. */
  count: number | null;
  first: string[];
}

/** A task file that was imported, and how it differs from the queue. */
export interface FollowedFile {
  stamp: string;
  /** Changes when an imported order of the project closes, after which its item may be work that recurs. */
  closings?: string;
  /** False if it only has the name of a file that was imported. */
  followed: boolean;
  /** The keys of its open items that are not in the queue, and the titles of the first of them. */
  fresh: string[];
  titles: string[];
  /** The ids of the orders whose item is ticked. */
  ticked: string[];
  /** The keys and ids that the owner has said no to. */
  declined: string[];
  problem: string | null;
}

export interface GitState {
  /** The tip of the main branch. */
  head: string;
  subject: string;
  committedAt: number;
  /** The branch that the owner has checked out; null when detached. */
  checkedOut: string | null;
  /** Files that are staged, modified or untracked. */
  changes: number;
  /** Main against its upstream as last fetched; null without one. */
  upstream: { name: string; ahead: number; behind: number } | null;
}

/** What a scan learns of one project. */
export interface ProjectScan {
  name: string;
  path: string;
  /** Null only with a problem. */
  branch: string | null;
  status: ProjectStatus;
  git: GitState | null;
  commits?: RecentCommits;
  /** Only where there is no status file. */
  openWork?: OpenWork[];
  /** Why Chief cannot work in this repo, and the fix. */
  problem: string | null;
  /** Commands that the repo's files suggest. They run only once the owner has put them in the config. */
  suggested: { setup: string | null; check: string | null; commitCheck?: string; preview?: string };
  /** The repo's newest `.claude/handoffs/*.md`. */
  handoff: { file: string; text: string; changedAt: number } | null;
}

export interface RehearsalPart {
  name: string;
  ok: boolean;
  /** A warning: it would not block an order. */
  warning?: boolean;
  detail: string;
  /** The question that it raised. */
  asked?: number;
}

/** How a throwaway order went in a project. */
export interface Rehearsal {
  at: number;
  ok: boolean;
  parts: RehearsalPart[];
  setups?: LoadedSetup[];
}

/** What a repo is known by when it has been moved, cloned again, rebased or squashed. */
export interface RepoIdentity {
  /** Its object folder on the disk. That outlasts any rewriting of history, and a move. */
  folder: string | null;
  /** The first commits of its branches. */
  roots: string[];
  /** The tips of its latest branches. */
  commits: string[];
  origin: string | null;
  /** The trees of those tips. */
  trees: string[];
}
