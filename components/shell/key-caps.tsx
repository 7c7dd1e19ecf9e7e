import { Kbd } from "@/components/ui/kbd";

const NAMES: Record<string, string> = {
  ArrowDown: "↓",
  ArrowUp: "↑",
  ArrowLeft: "←",
  ArrowRight: "→",
  Enter: "↵",
  Escape: "esc",
  Backspace: "⌫",
  shift: "⇧",
};

/** One binding, as the keyboard labels it. For the browser only. */
export function KeyCaps({ binding }: { binding: string }) {
  const mac = navigator.userAgent.includes("Mac");
  const names: Record<string, string> = { ...NAMES, mod: mac ? "⌘" : "ctrl", alt: mac ? "⌥" : "alt" };
  const parts =
    binding === " " ? ["space"] : binding.replace(/^[A-Z]$/, (key) => `shift+${key.toLowerCase()}`).split(/[ +](?=.)/);
  return (
    <span className="inline-flex gap-0.5 text-soft">
      {parts.map((part, index) => (
        <Kbd key={index}>{names[part] ?? part}</Kbd>
      ))}
    </span>
  );
}
