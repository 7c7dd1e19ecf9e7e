import type { DraftSave } from "@/lib/drafts";

/** The edits that Chief may not have yet, in the browser's storage, where they outlast their tab. */
export class DraftOutbox {
  constructor(private readonly name: string) {}

  /** Returns false if the storage is blocked or full. */
  put(save: DraftSave): boolean {
    try {
      localStorage.setItem(this.itemOf(save), JSON.stringify(save));
      return true;
    } catch {
      return false;
    }
  }

  /** A later edit of the same draft stays. */
  remove(save: DraftSave): void {
    if (this.read(this.itemOf(save)).some(({ count }) => count <= save.count))
      localStorage.removeItem(this.itemOf(save));
  }

  list(): DraftSave[] {
    try {
      return Object.keys(localStorage).flatMap((item) => (item.startsWith(`${this.name}:`) ? this.read(item) : []));
    } catch {
      return [];
    }
  }

  private read(item: string): DraftSave[] {
    try {
      return [JSON.parse(localStorage.getItem(item) ?? "")];
    } catch {
      return [];
    }
  }

  private itemOf({ tab, key }: DraftSave): string {
    return `${this.name}:${tab}:${key}`;
  }
}
