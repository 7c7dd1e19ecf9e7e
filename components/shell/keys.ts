import { commandGroups } from "./commands";

const PAIR_WITHIN_MS = 1200;

function nameOf(event: KeyboardEvent): string {
  if (event.metaKey || event.ctrlKey) return `mod+${event.shiftKey ? "shift+" : ""}${event.key.toLowerCase()}`;
  if (event.key.length === 1) return event.key;
  return `${event.altKey ? "alt+" : ""}${event.shiftKey ? "shift+" : ""}${event.key}`;
}

/** Whether the key belongs to what has the focus. */
function isTaken(target: Element, key: string): boolean {
  if (document.querySelector("dialog[open]")) return true;
  if (target.matches("input:not([type=checkbox], [type=radio]), textarea, select")) return key !== "mod+k";
  if (target.matches("[type=radio]") && key.startsWith("Arrow")) return true;
  return (key === "Enter" || key === " ") && target.matches("a, button, summary, input");
}

/** Runs the command that a key is bound to. Returns how to stop. */
export function listenForKeys(): () => void {
  let first: { key: string; at: number } | null = null;
  const onKey = (event: KeyboardEvent) => {
    if (event.defaultPrevented || event.isComposing || ["Shift", "Meta", "Control", "Alt"].includes(event.key)) return;
    const key = nameOf(event);
    if (event.target instanceof Element && isTaken(event.target, key)) return;
    const pressed = first && event.timeStamp - first.at < PAIR_WITHIN_MS ? `${first.key} ${key}` : key;
    const commands = commandGroups().flatMap((group) => group.commands);
    const begins = commands.some(({ keys }) => keys?.some((each) => each.startsWith(`${pressed} `)));
    first = begins ? { key, at: event.timeStamp } : null;
    const command = commands.find(({ keys, disabled }) => !disabled && keys?.includes(pressed));
    if (!command) return;
    event.preventDefault();
    if (!event.repeat || command.repeats) command.run();
  };
  document.addEventListener("keydown", onKey);
  return () => document.removeEventListener("keydown", onKey);
}
