import { normalizeTitle } from "@/lib/orders";
import { clip } from "@/lib/text";
import type { StatusReading } from "@/lib/types";
import { outlineOf } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import { withinTimeLimit } from "../time-limit";
import { isFutureWork, isList } from "../topics";
import { meansNothing } from "../words";
import type { Finding } from "./finding";
import { findingsOf } from "./findings";
import { summaryOf } from "./summary";

const MAX_SUMMARY = 400;
const MAX_ITEM = 300;
const MAX_ITEMS = 50;

export function parseStatus(text: string): StatusReading {
  return withinTimeLimit(() => {
    const outline = outlineOf(text);
    const { findings, newest } = findingsOf(outline);
    const list = (...tests: ((finding: Finding) => boolean)[]) => {
      const texts = tests.flatMap((test) => findings.filter(test)).map((finding) => clip(finding.text, MAX_ITEM));
      // "None. DNS was fixed on Monday."
      return [...new Set(texts)].filter((item) => !meansNothing(item.replace(/(?<=\p{L}{2})([.;] | [-–—]+ ).*/u, "")));
    };
    const next = list(
      ({ topic }) => isFutureWork(topic),
      ({ topic, progress }) => progress === "open" && !isList(topic),
    );
    const blockers = list(({ topic }) => topic === "blockers");
    const owner = list(({ topic }) => topic === "owner");
    const summary = summaryOf(findings, newest, next.length > 0 ? next : [...blockers, ...owner]);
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
