import type { GET, POST } from "@/app/api/drafts/route";
import { toast, toastError } from "@/components/ui/toast";
import { mergeDraft } from "@/lib/display";
import { messageOf } from "@/lib/errors";
import type { DraftChanges } from "@/lib/types";
import { ApiError, get, post } from "./client";
import type { DraftOutbox } from "./draft-outbox";

const PATH = "/api/drafts";
const SAVE_AFTER_MS = 300;
const RETRY_MS = 1000;
/** Browsers let 64 KiB of requests outlive their page. */
const KEEPALIVE_BYTES = 60_000;
const DISPLACED =
  "This draft was also changed or sent somewhere else. The words that did not fit in are on Today, under Unsent.";

/** Not through a Blob, which waits for the browser process and so delays the next page. */
const bytesOf = (sent: object) => new TextEncoder().encode(JSON.stringify(sent)).length;

interface Edit {
  value: unknown;
  base: unknown;
  seen: number;
  count: number;
  /** Chief will not take it as it is. */
  refused?: boolean;
}

/** This tab's copy of the drafts, with the edits that the server does not have yet. */
export class DraftStore {
  version: number;
  private stored: Map<string, unknown>;
  private readonly edits = new Map<string, Edit>();
  private readonly listeners = new Set<() => void>();
  private readonly tab = crypto.randomUUID();
  private count = 0;
  private timer: number | undefined;
  private saving: Promise<void> = Promise.resolve();
  private failure: unknown = null;

  constructor(
    readonly first: DraftChanges,
    private readonly outbox: DraftOutbox,
  ) {
    this.version = first.version;
    this.stored = new Map(Object.entries(first.values));
  }

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  read(key: string): unknown {
    const edit = this.edits.get(key);
    return edit ? edit.value : (this.stored.get(key) ?? null);
  }

  keys(): string[] {
    return [...new Set([...this.stored.keys(), ...this.edits.keys()])].filter((key) => this.read(key) !== null);
  }

  /** For a button that throws words away. It offers them back. */
  discard(key: string): void {
    const value = this.read(key);
    if (value === null) return;
    this.write(key, null);
    toast("Discarded.", { label: "Restore", onClick: () => this.write(key, mergeDraft(null, value, this.read(key))) });
  }

  write(key: string, value: unknown): void {
    const { base, seen } = this.edits.get(key) ?? { base: this.read(key), seen: this.version };
    this.keep(key, { value, base, seen });
    this.tell();
    this.saveIn(SAVE_AFTER_MS);
  }

  /** An action may send drafts: it must find the last key saved, and what it cleared must be gone when it returns. */
  async around<Result>(act: () => Promise<Result>): Promise<Result> {
    if (this.edits.size > 0) await this.save();
    if (this.failure && this.edits.size > 0) throw this.failure;
    const result = await act();
    if (this.stored.size > 0) await this.refresh();
    return result;
  }

  /** Fetches what other tabs and actions have changed. */
  async refresh(announced?: number): Promise<void> {
    if (announced === this.version) return;
    // A failure needs no retry: the live stream announces the version again when it reconnects.
    const changes = await get<typeof GET>(PATH, { since: this.version }).catch(() => null);
    if (changes) this.take(changes);
  }

  /** Sends what other tabs of this browser could not, as they were closed while Chief was out of reach. */
  async sendLeftovers(): Promise<void> {
    for (const save of (await this.outbox.list()).filter(({ tab }) => tab !== this.tab)) {
      try {
        if ((await post<typeof POST>(PATH, save)).displaced) toastError(DISPLACED);
        await this.refresh();
      } catch (error) {
        // It is tried again when the live stream reconnects.
        if (!(error instanceof ApiError && error.code === "invalid")) return;
      }
      this.outbox.remove(save);
    }
  }

  /** Saves at once, as the page may be about to close. Returns whether it can close without a loss. */
  saveBeforeLeaving(): boolean {
    const edits = [...this.edits];
    const fits = bytesOf(edits) < KEEPALIVE_BYTES;
    if (!fits) void this.save();
    else for (const [key, edit] of edits) this.send(key, edit, true).catch(() => {});
    return edits.every(
      ([key, { refused, count }]) =>
        !refused && (this.outbox.holds({ tab: this.tab, key, count }) || (fits && !this.failure)),
    );
  }

  private keep(key: string, edit: Pick<Edit, "value" | "base" | "seen">): void {
    const count = ++this.count;
    this.edits.set(key, { ...edit, count });
    this.outbox.put({ ...edit, key, tab: this.tab, count });
  }

  private saveIn(ms: number): void {
    this.timer ??= window.setTimeout(() => {
      this.timer = undefined;
      void this.save();
    }, ms);
  }

  private save(): Promise<void> {
    this.saving = this.saving.then(async () => {
      this.failure = null;
      for (const key of [...this.edits.keys()]) await this.saveOne(key);
    });
    return this.saving;
  }

  private async saveOne(key: string): Promise<void> {
    const edit = this.edits.get(key);
    if (!edit || edit.refused) return;
    try {
      await this.send(key, edit, bytesOf(edit) < KEEPALIVE_BYTES / 4);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "offline"))
        toastError(`What you typed is not saved. ${messageOf(error)}`);
      if (error instanceof ApiError && error.code === "invalid") edit.refused = true;
      else {
        this.failure = error;
        this.saveIn(RETRY_MS);
      }
    }
  }

  private async send(key: string, edit: Edit, keepalive: boolean): Promise<void> {
    const { value, base, seen, count } = edit;
    const save = { key, value, base, seen, tab: this.tab, count };
    const saved = await post<typeof POST>(PATH, save, { keepalive });
    this.outbox.remove(save);
    const now = this.edits.get(key);
    if (now === edit) this.edits.delete(key);
    else if (now && now.seen === seen) {
      // Typed on meanwhile: that goes on top of what the server made of this save.
      const stored = key in saved.values ? saved.values[key] : base;
      this.keep(key, { value: mergeDraft(value, now.value, stored), base: stored, seen: saved.version });
    }
    this.take(saved);
    if (saved.displaced) toastError(DISPLACED);
  }

  private take({ version, values, restored }: DraftChanges): void {
    if (restored) this.stored.clear();
    if (restored || version > this.version) {
      this.version = version;
      for (const [key, value] of Object.entries(values)) {
        if (value === null) this.stored.delete(key);
        else this.stored.set(key, value);
      }
    }
    this.tell();
  }

  private tell(): void {
    for (const listener of this.listeners) listener();
  }
}
