import { normalizeTitle } from "@/lib/orders";
import { clip } from "@/lib/text";
import type { StatusReading } from "@/lib/types";
import { outlineOf } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import { withinTimeLimit } from "../time-limit";
import { isList } from "../topics";
import { meansNothing } from "../words";
import type { Finding } from "./finding";
import { findingsOf } from "./findings";
import { stepsOf } from "./steps";
import { summaryOf } from "./summary";

const MAX_SUMMARY = 400;
const MAX_ITEM = 300;
const MAX_ITEMS = 50;

/** Each once, whatever mark or case it has the second time. */
function textsOf(findings: Finding[]): string[] {
  const texts = new Map<string, string>();
  for (const text of findings.map((finding) => clip(finding.text, MAX_ITEM))) {
    const key = text.toLowerCase().replace(/^[^\p{L}\d]+|\.$/gu, "");
    if (!texts.has(key) && !namesNothing(text)) texts.set(key, text);
  }
  return [...texts.values()];
}

/** A count, or "None. DNS was fixed on Monday", but not "None, except DNS". */
function namesNothing(text: string): boolean {
  if (/\b(but|except|apart from|other than|however)\b/i.test(text)) return false;
  return (
    /^[\d\s%()/]+$|^\P{L}*(there are |currently )?no (\w+ ){0,2}(blockers|blocking issues)\b/iu.test(text) ||
    meansNothing(text.replace(/(?<=\p{L}{2})([.;!] | [-–—]+ ).*/u, ""))
  );
}

export function parseStatus(text: string): StatusReading {
  return withinTimeLimit(() => {
    const outline = outlineOf(text);
    const { findings, newest } = findingsOf(outline);
    const next = textsOf(stepsOf(findings));
    const blockers = textsOf(findings.filter(({ topic }) => topic === "blockers"));
    const owner = textsOf(findings.filter(({ topic }) => topic === "owner"));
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
