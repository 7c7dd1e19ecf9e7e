import type { DraftStore } from "@/components/data/draft-store";
import { toastError } from "@/components/ui/toast";
import { draftKey } from "@/lib/types";

const PAUSE_MS = 2000;
const FIELD = "textarea, input:not([type=checkbox], [type=radio])";

/**
 * A field can close under the owner's hands, as when its question is answered elsewhere. The rest of their sentence must
 * not act as shortcuts, and becomes a draft. Returns a function to call with each key, which says whether the key is such a rest.
 */
export function watchTyping(drafts: DraftStore, options: AddEventListenerOptions): (event: KeyboardEvent) => boolean {
  let field: Element | null = null;
  let inSettings = false;
  let rest: { key: string; text: string; at: number } | null = null;
  const typingIn = (next: Element | null) => {
    field = next;
    inSettings = location.pathname.startsWith("/settings");
    rest = null;
  };
  const fieldOf = ({ target }: Event) => (target instanceof Element && target.matches(FIELD) ? target : null);
  window.addEventListener("input", (event) => typingIn(fieldOf(event)), options);
  window.addEventListener("pointerdown", () => typingIn(null), options);

  return (event) => {
    if (!field) return false;
    const isOpen = field.isConnected && !field.matches(":disabled");
    const leaves = event.key === "Escape" || event.key === "Tab" || event.metaKey || event.ctrlKey;
    const sends = event.key === "Enter" && isOpen;
    const paused = rest !== null && event.timeStamp - rest.at > PAUSE_MS;
    if (leaves || sends || paused) typingIn(null);
    if (!field || isOpen || fieldOf(event)) return false;
    if (!rest)
      toastError("The field closed while you were typing. Until you pause, what you type goes to Unsent on Today.");
    const before = rest ?? { key: draftKey.stray(crypto.randomUUID(), inSettings), text: "" };
    rest = { key: before.key, text: afterKey(before.text, event.key), at: event.timeStamp };
    if (rest.text !== before.text) drafts.write(rest.key, rest.text.trim() ? rest.text : null);
    return true;
  };
}

function afterKey(text: string, key: string): string {
  if (key === "Backspace") return text.replace(/.$/su, "");
  if (key === "Enter") return `${text}\n`;
  return [...key].length === 1 ? text + key : text;
}
