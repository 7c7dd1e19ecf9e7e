export interface LineComment {
  file: string;
  line: number;
  /** A removed line has a number only in the old file. */
  removed: boolean;
  code: string;
  text: string;
}

/** The compiler learns from `holds` what the draft's value is. */
export type DraftKey<Value> = string & { holds?: Value };

type Account = Record<string, string | number>;
type Channels = { gap: string; quiet: string; channels: Account[]; mail: Account | null };

/** Every kind of draft. `lib/drafts/kinds.ts` has the schema of each. */
export const draftKey = {
  answer: (questionId: number): DraftKey<string> => `answer:${questionId}`,
  followUp: (questionId: number): DraftKey<string> => `follow-up:${questionId}`,
  /** By run, so that they outlast a gate's question. */
  comments: (runId: number): DraftKey<Record<string, LineComment>> => `comments:${runId}`,
  message: (runId: number): DraftKey<string | null> => `message:${runId}`,
  note: (orderId: string): DraftKey<string> => `note:${orderId}`,
  settings: (project = ""): DraftKey<Record<string, { was: string; value: string }>> => `settings:${project}`,
  configFile: "config-file:" as DraftKey<{ text: string; hash: string } | null>,
  channels: "channels:" as DraftKey<{ seen: Channels; wanted: Channels } | null>,
};

export interface DraftChanges {
  version: number;
  /** The tab knows more than the store, so a backup was restored. `values` then has every draft. */
  restored?: true;
  /** Null for one that is gone. */
  values: Record<string, unknown>;
}
