/** Keeps a double click or a held key from reaching whatever takes the place of its target. Returns how to stop. */
export function ignoreSlips(): () => void {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const controlOf = ({ target }: Event) => (target instanceof Element ? target.closest("button, a") : null);
  const swallow = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  let first: Element | null = null;
  const onClick = (event: MouseEvent) => {
    const control = controlOf(event);
    if (event.detail <= 1) first = control;
    else if (control && control !== first) swallow(event);
  };
  // In a text field the second click would select a word, which the next key then replaces.
  const onPress = (event: MouseEvent) => {
    if (event.detail > 1 && first && controlOf(event) !== first) event.preventDefault();
  };
  const onKey = (event: KeyboardEvent) => {
    if (event.repeat && event.key === "Enter" && controlOf(event)) swallow(event);
  };
  window.addEventListener("click", onClick, options);
  window.addEventListener("mousedown", onPress, options);
  window.addEventListener("keydown", onKey, options);
  return () => listening.abort();
}
