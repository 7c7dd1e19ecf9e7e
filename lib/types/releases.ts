import type { ProbeResult, RunStatus } from "./runs";

/** `stopped`: nothing was deployed, and no order wants it any more. `failed`: it was deployed, and not accepted. */
export type ReleaseStatus = Exclude<RunStatus, "with-owner" | "replaced"> | "failed";

export const OPEN_RELEASE_STATUSES: ReleaseStatus[] = ["ready", "working", "waiting", "asking"];

/** `declared` and `unsure` are the owner's word on what is live. */
export type DeployKind = "deploy" | "rollback" | "declared" | "unsure";

/** `failed` is said of the command, and `rejected` of the probes. Only 0.1.0 wrote `pushing`, before it had done anything. */
export type DeployPhase = "pushing" | "running" | "ran" | "accepted" | "failed" | "rejected";

/** What is live, and how Chief knows. */
export interface Live {
  /** Known: a probe names it now. Remembered: `source` stands in. */
  how: "known" | "remembered" | "unknown";
  /** Null where it is unknown, or nothing is live. */
  commit: string | null;
  /** `listed`: the probes pass for several commits, and this is the newest. `remote`: it was force-pushed. Null: Chief has nothing to go by. */
  source: "probe" | "listed" | "remote" | DeployKind | null;
  /** When the source said so. */
  since: number;
  /** A probe has told this commit from the one before. */
  verified: boolean;
}

/** A look at production. */
export interface Sighting extends Live {
  at: number;
  probes: ProbeResult[];
  /** Every probe passes, and no deploy command has just failed on this commit. */
  sound: boolean;
  /** A probe with `{commit}` names none. `answered`: it replied, so waiting is unlikely to help. */
  silence: { since: number; answered: boolean } | null;
  /** A probe with `{commit}` passes for a commit that does not exist, and so tells nothing. */
  anyCommitPasses: boolean;
  /** The last commit that a probe named. */
  named: { commit: string; at: number } | null;
  /** The probes without `{commit}` that have passed at some time. Passing again proves no release. */
  passedBefore: string[];
}

/** The last look at production, and what it means for the project's orders. */
export interface Production extends Sighting {
  /** The commits that have been live since Chief's last deploy. Work that they have and the live one lacks was taken back. */
  had: string[];
  /** The repo lacks the live commit, so Chief cannot tell which orders it has. */
  foreign: boolean;
  /** For each landed run that is not done. `live`: production has its work, and that is not accepted. */
  runs: Record<number, "not-live" | "live" | "deployed" | "verified">;
}
