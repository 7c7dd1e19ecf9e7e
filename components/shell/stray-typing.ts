import { toastError } from "@/components/ui/toast";

const PAUSE_MS = 2000;
const FIELD = "textarea, input:not([type=checkbox], [type=radio])";

/**
 * A field can close under the owner's hands, as when its question is answered elsewhere. The rest of their sentence must
 * not act as shortcuts. Returns a function to call with each key, which says whether the key is such a rest.
 */
export function watchTyping(options: AddEventListenerOptions): (event: KeyboardEvent) => boolean {
  let field: Element | null = null;
  let strayAt: number | null = null;
  const typingIn = (next: Element | null) => {
    field = next;
    strayAt = null;
  };
  const fieldOf = ({ target }: Event) => (target instanceof Element && target.matches(FIELD) ? target : null);
  window.addEventListener("input", (event) => typingIn(fieldOf(event)), options);
  window.addEventListener("pointerdown", () => typingIn(null), options);

  return (event) => {
    if (!field) return false;
    const leaves = event.key === "Escape" || event.key === "Tab" || event.metaKey || event.ctrlKey;
    const sends = event.key === "Enter" && field.isConnected;
    const paused = strayAt !== null && event.timeStamp - strayAt > PAUSE_MS;
    if (leaves || sends || paused) typingIn(null);
    if (!field || field.isConnected || fieldOf(event)) return false;
    if (strayAt === null) toastError("The field closed while you were typing. Keys do nothing until you pause.");
    strayAt = event.timeStamp;
    return true;
  };
}
