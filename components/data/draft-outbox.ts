import type { DraftSave } from "@/lib/drafts";
import { isSettingsDraft } from "@/lib/types";

type Named = Pick<DraftSave, "tab" | "key" | "count">;
type Stored = DraftSave | { count: number; nonce: string; sealed: string };

/**
 * The edits that Chief may not have yet, in the browser's storage, where they outlast their tab. That storage also outlasts
 * the sign-in, so an edit of settings is encrypted with a key that only a signed-in page has.
 */
export class DraftOutbox {
  /** For each item, the latest edit that is being encrypted. */
  private readonly sealing = new Map<string, number>();
  private cryptoKey: Promise<CryptoKey> | undefined;

  constructor(
    private readonly name: string,
    private readonly secret: string,
  ) {}

  put(save: DraftSave): void {
    const item = this.itemOf(save);
    if (isSettingsDraft(save.key)) void this.putSealed(item, save).catch(() => {});
    else this.write(item, save);
  }

  /** False if the storage is blocked or full, or the edit is still being encrypted. */
  holds(save: Named): boolean {
    return this.read(this.itemOf(save))?.count === save.count;
  }

  /** A later edit of the same draft stays. */
  remove(save: Named): void {
    const item = this.itemOf(save);
    if ((this.sealing.get(item) ?? Infinity) <= save.count) this.sealing.delete(item);
    if ((this.read(item)?.count ?? Infinity) <= save.count) localStorage.removeItem(item);
  }

  async list(): Promise<DraftSave[]> {
    try {
      const items = Object.keys(localStorage).filter((item) => item.startsWith(`${this.name}:`));
      const opened = await Promise.all(items.map((item) => this.open(item).catch(() => null)));
      return opened.filter((save) => save !== null);
    } catch {
      return [];
    }
  }

  private async putSealed(item: string, save: DraftSave): Promise<void> {
    this.sealing.set(item, save.count);
    const iv = crypto.getRandomValues(new Uint8Array(12));
    const text = new TextEncoder().encode(JSON.stringify(save));
    const sealed = new Uint8Array(await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await this.key(), text));
    if (this.sealing.get(item) === save.count)
      this.write(item, { count: save.count, nonce: toBase64(iv), sealed: toBase64(sealed) });
  }

  private async open(item: string): Promise<DraftSave | null> {
    const stored = this.read(item);
    if (!stored || !("sealed" in stored)) return stored;
    const cipher = { name: "AES-GCM", iv: fromBase64(stored.nonce) };
    const text = await crypto.subtle.decrypt(cipher, await this.key(), fromBase64(stored.sealed));
    return JSON.parse(new TextDecoder().decode(text));
  }

  private key(): Promise<CryptoKey> {
    this.cryptoKey ??= crypto.subtle.importKey("raw", fromBase64(this.secret), "AES-GCM", false, [
      "encrypt",
      "decrypt",
    ]);
    return this.cryptoKey;
  }

  private write(item: string, stored: Stored): void {
    try {
      localStorage.setItem(item, JSON.stringify(stored));
    } catch {
      // `holds` then says no, and the page asks before it closes.
    }
  }

  private read(item: string): Stored | null {
    try {
      return JSON.parse(localStorage.getItem(item) ?? "");
    } catch {
      return null;
    }
  }

  private itemOf({ tab, key }: Named): string {
    return `${this.name}:${tab}:${key}`;
  }
}

const toBase64 = (bytes: Uint8Array) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
const fromBase64 = (text: string) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
