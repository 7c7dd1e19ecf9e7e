import { Check, CircleHelp, Clock, Hand, LoaderCircle, type LucideIcon, Minus, Square, Zap } from "lucide-react";
import { cx } from "@/components/ui/cx";
import type { StageKind } from "@/lib/types";
import type { Tone } from "@/lib/views";

interface Look {
  word: string;
  Icon: LucideIcon;
  text: string;
  /** A bar on the timeline. Each has a shape or a pattern of its own, so colour is never the only signal. */
  bar: string;
  box: string;
}

export const TONES: Record<Tone, Look> = {
  pass: { word: "passed", Icon: Check, text: "text-soft", bar: "h-2.5 bg-edge", box: "border-edge bg-card" },
  objection: {
    word: "objection",
    Icon: Hand,
    text: "text-pink",
    bar: "h-4 bg-pink",
    box: "border-pink bg-pink-wash",
  },
  crash: {
    word: "crash",
    Icon: Zap,
    text: "text-yellow",
    bar: "h-4 border border-yellow bg-[repeating-linear-gradient(135deg,var(--color-yellow)_0_2px,var(--color-yellow-wash)_2px_4px)]",
    box: "border-yellow border-dashed bg-yellow-wash",
  },
  question: {
    word: "asks you",
    Icon: CircleHelp,
    text: "text-pink",
    bar: "h-4 border-2 border-pink bg-pink-wash",
    box: "border-pink bg-card",
  },
  working: {
    word: "at work",
    Icon: LoaderCircle,
    text: "text-blue",
    bar: "h-2.5 rounded-r-full bg-blue motion-safe:animate-pulse",
    box: "border-blue bg-blue-wash",
  },
  waiting: {
    word: "waiting",
    Icon: Clock,
    text: "text-soft",
    bar: "h-2.5 border border-soft border-dashed",
    box: "border-soft border-dashed bg-card",
  },
  stopped: {
    word: "stopped",
    Icon: Square,
    text: "text-soft",
    bar: "h-2.5 border border-soft",
    box: "border-soft bg-wash",
  },
  skipped: {
    word: "skipped",
    Icon: Minus,
    text: "text-soft",
    bar: "h-2.5 bg-line",
    box: "border-line bg-paper text-soft",
  },
};

/** Only a reviewer objects. A command or a probe fails. A measurement judges nothing. */
export function toneLabel(tone: Tone, kind: StageKind): string {
  if (kind === "measure" && tone === "pass") return "measured";
  if (kind === "measure" && tone === "skipped") return "no result";
  return tone === "objection" && kind !== "review" ? "failed" : TONES[tone].word;
}

/** Words beside it must say what it means. */
export function ToneIcon({ tone, className }: { tone: Tone; className?: string }) {
  const { Icon, text } = TONES[tone];
  return (
    <Icon
      size={14}
      aria-hidden
      className={cx("shrink-0", text, tone === "working" && "motion-safe:animate-spin", className)}
    />
  );
}
