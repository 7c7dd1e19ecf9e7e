import { eq, sql } from "drizzle-orm";
import { facts } from "@/db";
import type { Quota } from "@/lib/agents";
import type { DailySpan } from "@/lib/config";
import type { Denial } from "@/lib/process";
import type { FollowedFile, OutageKey, Rehearsal, RepoIdentity, TryOut } from "@/lib/types";
import type { Chief } from "./chief";
import { prepared } from "./prepared";

export interface AgentUsage {
  /** A usage limit holds until then. */
  limitedUntil: number | null;
  /** Known only on a subscription. */
  quotas: Quota[];
  /** The subscription is used up until then, and calls are paid for as extra usage. */
  overageUntil?: number;
}

/** Something that work needs and cannot reach. */
export interface Outage {
  key: OutageKey;
  /** Follows "It waits: ". */
  reason: string;
  detail: string;
  /** It was reached and said no, so the owner is asked at once. */
  refused?: boolean;
  since: number;
  tries: number;
  retryAt: number;
  /** A call that is still going has had a reply. If it fails after all, the pauses go on growing. */
  answeredAt?: number;
  askedAt?: number;
}

/** A main that fails its project's check. */
export interface RedMain {
  commit: string;
  /** A hash of the project's settings at the time. */
  settings: string;
  at: number;
  output: string;
  denials: Denial[];
  /** Orders that the owner has started on it since. */
  menders: string[];
}

/** A browser that was paired at `publicUrl`. */
export interface Device {
  id: number;
  name: string;
  keyHash: string;
  pairedAt: number;
  /** To the hour. */
  seenAt: number;
}

/** The end of a night in which no cycle ran, although these orders waited for one. */
export interface MissedNight {
  start: number;
  end: number;
  orders: string[];
  why: string;
}

/** The hours of the nights from `since` on, and when cycles are due in them. */
export interface Timetable extends DailySpan {
  schedule: string;
  /** Missing where the time zone has no name. */
  zone?: string;
  since: number;
}

interface Facts {
  paused: true;
  /** `scheduled` is false for a `chief dispatch` that serves one request. */
  dispatcher: { pid: number; beatAt: number; scheduled: boolean };
  /** The names of the daemon's variables, and the values of those that only say where things are. */
  "night-env": { names: string[]; places: Record<string, string> };
  /** Why the last cycle could not do its work. */
  "dispatcher-problem": string;
  /** For each project, a check command and the latest commits of main that have passed it. */
  "green-commits": Record<string, { check?: string; commits: string[] }>;
  "main-fails": Record<string, RedMain | undefined>;
  /** For each project that ships, tips that its upstream has had. */
  "remote-tips": Record<string, { tracking: string; tips: string[] } | undefined>;
  /** For each project, the tip of the remote's main when it was last searched for reverts, if that was not the owner's. */
  "remote-read": Record<string, string | undefined>;
  /** For each project whose last fetch failed. */
  "fetch-failures": Record<string, { at: number; detail: string } | undefined>;
  /** For a question's cause, the commit of main on which its runs last tried again by themselves. */
  "retried-on": Record<string, string>;
  "pruned-at": number;
  /** For each run at gate two, the latest start of "Try it". */
  "try-outs": Record<number, TryOut>;
  /** Up to when nights have been judged, and the end of the last that was missed. */
  nights: { judgedUntil: number; missed?: number };
  /** What the latest question about missed nights tells of, the latest first. */
  "missed-nights": MissedNight[];
  /** Oldest first. */
  timetables: Timetable[];
  /** For each run that the owner let ship in a dialog, the main whose commits that listed. */
  "confirmed-mains": Record<number, string | undefined>;
  /** They count only while the token is the one that they were paired under. */
  devices: { tokenHash: string; lastId: number; paired: Device[] };
  "pairing-codes": { hash: string; expiresAt: number }[];
  /** For each project, the repo that its approvals are for, its main when last read, and when it replaced another. */
  repos: Record<string, RepoIdentity & { head?: string; replacedAt?: number }>;
  /** For each run of a closed order whose worktree had to stay, when that was last tried. */
  "kept-worktrees": Record<number, number>;
  /** For each landed run that the owner has marked as read in the digest: when, and whether it was live then. */
  "digest-read": Record<number, { at: number; live: boolean } | undefined>;
  /** Why the mailbox or the ledger could not be brought up to date. */
  "mailbox-problem": string;
  "ledger-problem": string;
  /** For each project, the task files that were imported from its repo. */
  "followed-files": Record<string, Record<string, FollowedFile> | undefined>;
  /** How far a mail folder has been read. */
  "mail-cursor": { folder: string; validity: string; uid: number };
  /** The last look into the mail folder, with a hash of the settings that it used. */
  "mail-check": { settings: string; at: number; nextAt: number; problem: string | null };
  /** For each project, the last look at its issues, with a hash of the settings that it used. */
  "issue-checks": Record<string, { settings: string; at: number } | undefined>;
  usage: Record<string, AgentUsage>;
  outages: Partial<Record<OutageKey, Outage>>;
  rehearsals: Record<string, Rehearsal>;
  /** What each rehearsal under way has made, by its slug. */
  rehearsing: Record<string, { repo: string; worktree: string; runId: number }>;
  /** For the cause of each open question that a rehearsal asked, the part that asked it. */
  "asked-by-day": Record<string, { project: string | null; part: string }>;
}

const factByKey = prepared((db) =>
  db
    .select()
    .from(facts)
    .where(eq(facts.key, sql.placeholder("key")))
    .prepare(),
);

export function readFact<K extends keyof Facts>(chief: Chief, key: K): Facts[K] | null {
  const row = factByKey(chief).get({ key });
  return row ? (row.value as Facts[K]) : null;
}

/** Null forgets it. An unchanged value is not written, so that no page reloads for nothing. */
export function writeFact<K extends keyof Facts>(chief: Chief, key: K, value: Facts[K] | null): void {
  if (JSON.stringify(readFact(chief, key)) === JSON.stringify(value)) return;
  if (value === null) chief.db.delete(facts).where(eq(facts.key, key)).run();
  else chief.db.insert(facts).values({ key, value }).onConflictDoUpdate({ target: facts.key, set: { value } }).run();
}
