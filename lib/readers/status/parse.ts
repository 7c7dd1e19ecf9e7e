import { normalizeTitle } from "@/lib/orders";
import { clip } from "@/lib/text";
import type { StatusReading } from "@/lib/types";
import { outlineOf } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import { roadmapOf } from "../roadmap";
import { withinTimeLimit } from "../time-limit";
import { isList } from "../topics";
import { namesNothing, saysItBlocksNothing } from "./denials";
import { type Finding, keyOf } from "./finding";
import { findingsOf } from "./findings";
import { historyOf } from "./log";
import { passagesOf } from "./passages";
import { statusOfRoadmap } from "./phases";
import { shorten } from "./shorten";
import { isRemark, stepsOf } from "./steps";
import { MAX_SUMMARY, summaryOf } from "./summary";

const MAX_ITEM = 300;
const MAX_ITEMS = 50;

/** Each once, whatever mark or case it has the second time, or if only its name is repeated. */
function textsOf(findings: Finding[]): string[] {
  const seen = new Set<string>();
  return findings
    .map(({ text }) => shorten(text.replace(/[:：]$/, ""), MAX_ITEM))
    .filter((text) => {
      const key = keyOf(text);
      if (seen.has(key) || namesNothing(text)) return false;
      seen.add(key).add(key.replace(/(: | \().*/, ""));
      return true;
    });
}

export function parseStatus(text: string): StatusReading {
  return withinTimeLimit(() => {
    const outline = outlineOf(text);
    const history = historyOf(outline);
    const findings = findingsOf(outline, history);
    const roadmap = roadmapOf(outline);
    const phases = roadmap?.phases.length ? statusOfRoadmap(roadmap) : null;
    const next = phases?.next.map((step) => clip(step, MAX_ITEM)) ?? textsOf(stepsOf(findings));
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
    return {
      summary: clip(summary?.text ?? opening(), MAX_SUMMARY),
      next: next.slice(0, MAX_ITEMS),
      blockers: blockers.slice(0, MAX_ITEMS),
      owner: owner.slice(0, MAX_ITEMS),
      structured: summary?.stated === true || next.length > 0 || findings.some(({ topic }) => isList(topic)),
      statesBlockers: findings.some(({ topic }) => topic === "blockers"),
    };
  });
}
