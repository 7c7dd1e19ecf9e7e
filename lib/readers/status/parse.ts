import { normalizeTitle } from "@/lib/orders";
import { clip } from "@/lib/text";
import type { StatusReading } from "@/lib/types";
import { outlineOf } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import { unwrapped } from "../markdown/wrappers";
import { roadmapOf } from "../roadmap";
import { withinTimeLimit } from "../time-limit";
import { isFutureWork, isList } from "../topics";
import { namesNothing, saysItBlocksNothing } from "./denials";
import type { Finding } from "./finding";
import { findingsOf } from "./findings";
import { historyOf } from "./log";
import { passagesOf } from "./passages";
import { statusOfRoadmap } from "./phases";
import { withoutFinished, withoutRepeats, withoutSignOffs } from "./repeats";
import { shorten } from "./shorten";
import { isRemark, stepsOf } from "./steps";
import { MAX_SUMMARY, summaryOf } from "./summary";
import { unreadIn } from "./unread";

const MAX_ITEM = 300;
const MAX_ITEMS = 50;

function textsOf(findings: Finding[]): string[] {
  const shortened = findings.map((each) => ({ ...each, text: shorten(each.text.replace(/[:：]$/, ""), MAX_ITEM) }));
  return withoutRepeats(shortened.filter(({ text }) => !namesNothing(text))).map(({ text }) => text);
}

export function parseStatus(text: string): StatusReading {
  return withinTimeLimit(() => {
    const outline = outlineOf(unwrapped(text));
    const history = historyOf(outline);
    const findings = findingsOf(outline, history);
    const roadmap = roadmapOf(outline);
    const phases = roadmap?.phases.length ? statusOfRoadmap(roadmap) : null;
    const next =
      phases?.next.map((step) => clip(step, MAX_ITEM)) ??
      textsOf(withoutSignOffs(withoutFinished(stepsOf(findings), findings)));
    const blockers = textsOf(
      findings.filter(({ topic, text }) => topic === "blockers" && !isRemark(text) && !saysItBlocksNothing(text)),
    );
    const owner = textsOf(findings.filter(({ topic, text }) => topic === "owner" && !isRemark(text)));
    const open = next.length > 0 ? next : [...blockers, ...owner];
    const summary = phases
      ? { text: phases.summary, stated: true }
      : summaryOf(passagesOf(outline, history), history, findings, open);
    const opening = () =>
      outline.title?.name ??
      normalizeTitle(
        plainText(
          outline.lines.find((line) => /\p{L}/u.test(line) && !line.startsWith("```"))?.replace(/^#+/, "") ?? "",
        ),
      );
    const statesNext = next.length > 0 || findings.some(({ topic }) => isFutureWork(topic));
    const unread = phases ? [] : unreadIn(outline, history, statesNext);
    return {
      summary: clip(summary?.text ?? opening(), MAX_SUMMARY),
      next: next.slice(0, MAX_ITEMS),
      blockers: blockers.slice(0, MAX_ITEMS),
      owner: owner.slice(0, MAX_ITEMS),
      structured: summary?.stated === true || next.length > 0 || findings.some(({ topic }) => isList(topic)),
      statesBlockers: findings.some(({ topic }) => topic === "blockers"),
      ...(unread.length > 0 && { unread }),
    };
  });
}
