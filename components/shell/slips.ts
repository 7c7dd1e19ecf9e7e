import type { DraftStore } from "@/components/data/draft-store";
import { watchTyping } from "./stray-typing";

/** Keeps a double click, a held key or typing from reaching whatever takes the place of its target. Returns how to stop. */
export function ignoreSlips(drafts: DraftStore): () => void {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const controlOf = ({ target }: Event) => (target instanceof Element ? target.closest("button, a") : null);
  const swallow = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  let first: Element | null = null;
  // A button that says something else by the second click is another one.
  let label: string | null | undefined;
  const onClick = (event: MouseEvent) => {
    const control = controlOf(event);
    if (event.detail <= 1) [first, label] = [control, control?.textContent];
    else if (control && (control !== first || control.textContent !== label)) swallow(event);
  };
  // In a text field the second click would select a word, which the next key then replaces.
  const onPress = (event: MouseEvent) => {
    if (event.detail > 1 && first && controlOf(event) !== first) event.preventDefault();
  };
  const isStray = watchTyping(drafts, options);
  const onKey = (event: KeyboardEvent) => {
    if (isStray(event) || (event.repeat && event.key === "Enter" && controlOf(event))) swallow(event);
  };
  window.addEventListener("click", onClick, options);
  window.addEventListener("mousedown", onPress, options);
  window.addEventListener("keydown", onKey, options);
  return () => listening.abort();
}
