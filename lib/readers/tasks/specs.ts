import type { Prio } from "@/lib/types";
import { phaseNumberOf } from "../roadmap";
import { IN_ITS_ITEM, type Listed } from "./drafts";
import { needsByWave } from "./waves";

const TASK_ID = /^\[?(T\d{3,4}[a-z]?)\b/;
const DEPENDS = /^[*_ ]{0,8}depends on[*_: ]+(phase.{0,200})/im;
const STEP_NUMBER = /^\*? ?(\d+(?:\.\d+)*)\.? /;

/** The tool that wrote a `tasks.md`, by where it lies or by how it numbers its boxes. */
export function specToolOf(text: string, file: string): "Spec Kit" | "Kiro" | null {
  if (/(^|\/)\.kiro\/specs\//.test(file)) return "Kiro";
  if (/^ {0,8}[-*] \[.\] \**\[?T\d{3}/m.test(text)) return "Spec Kit";
  return /^- \[.\]\*? \d+\. /m.test(text) && /^ {2,12}- [_*]+Requirements?:/m.test(text) ? "Kiro" : null;
}

/** Every feature has a "T001 Create the project structure", so the feature is a part of what an item is. */
function featureOf(file: string): { spec?: string } {
  const spec = /(?:^|\/)specs\/([^/]+)\/tasks\.md$/i.exec(file)?.[1];
  return spec ? { spec } : {};
}

const STORY_PRIOS: Record<string, Prio> = { "0": "high", "1": "high", "2": "medium" };

/** "- [ ] T014 [P] [US1] Add the service (depends on T012, T013)", under "User Story 1 (Priority: P1)". */
export function asSpecKit(listed: Listed[], file: string): Listed[] {
  const hasOpenTask = listed.some(({ words, boxed, finished }) => boxed && !finished && TASK_ID.test(words));
  return listed.map((item) => {
    const id = TASK_ID.exec(item.words)?.[1];
    const rank = /priority: ?P(\d)/i.exec(item.subjects.join("\n"))?.[1];
    const named =
      /(?:depends on|after|blocked by|requires):? ((?:T\d+[a-z]?|[,&–-]| |and)+)/i.exec(
        `${item.words}\n${item.body}`,
      )?.[1] ?? "";
    return {
      ...item,
      words: item.words.replace(/ \[(P|US ?\d+)\]/g, ""),
      ...standingInSpecKit(item, hasOpenTask),
      prio: rank ? (STORY_PRIOS[rank] ?? "low") : undefined,
      fields: featureOf(file),
      // A note that opens with an id only speaks of that task.
      id: item.boxed ? id : undefined,
      needs: [...named.matchAll(/(T(\d+)[a-z]?)(?: ?[–-] ?T(\d+))?/g)].flatMap(([, one = "", from, to]) =>
        to ? range(Number(from), Number(to)) : one,
      ),
    };
  });
}

/** A box without an id is a phase, a task that someone added, or a line of a checklist. */
function standingInSpecKit(
  { words, body, boxed, passedOver, subjects }: Listed,
  hasOpenTask: boolean,
): Partial<Listed> {
  if (!boxed) return { passedOver: passedOver ?? "not a numbered box" };
  if (TASK_ID.test(words)) return passedOver === IN_ITS_ITEM ? { passedOver: null } : {};
  if (passedOver) return {};
  if (phaseNumberOf(words))
    return /^[-*] \[ \] \**\[?T\d{3}/m.test(body) && hasOpenTask
      ? { passedOver: "a phase, whose tasks are the orders" }
      : {};
  if (subjects.some((name) => /checklist/i.test(name))) return { passedOver: "a line of a checklist" };
  return { doubt: "Its box has no task id, unlike the others, so it may be no task." };
}

function range(from: number, to: number): string[] {
  return Array.from(
    { length: Math.min(Math.max(to - from + 1, 0), 200) },
    (_, at) => `T${String(from + at).padStart(3, "0")}`,
  );
}

/** To Kiro and some others, `[-]` is a task that has been begun. */
export function withBegunAsOpen(text: string): string {
  return text.replace(/^([ \t]*[-*] )\[-\]/gm, "$1[ ]");
}

/** "- [ ]* 2.3 Write tests" is optional. "2.1" is a step of "2.", also where it is not indented. */
export function asKiro(listed: Listed[], file: string, text: string): Listed[] {
  const needs = needsByWave(text);
  const result: Listed[] = [];
  const open = new Map<string, Listed>();
  for (const item of listed) {
    const id = STEP_NUMBER.exec(item.words)?.[1];
    const optional = /^\\?\* /.test(item.text);
    const own: Listed = {
      ...item,
      words: item.words.replace(/^\* /, ""),
      prio: optional ? "low" : undefined,
      fields: featureOf(file),
      id,
      needs: needs.get(id ?? ""),
    };
    const group = id?.includes(".") ? open.get(id.replace(/\..*/, "")) : undefined;
    if (group)
      group.body =
        `${group.body}\n- [${item.finished ? "x" : " "}] ${item.text}\n${item.body.replace(/^(?=.)/gm, "  ")}`.trim();
    else result.push(own);
    if (id && !item.finished && !item.passedOver) open.set(id, own);
    else if (id && item.boxed) open.delete(id);
  }
  return result;
}

/** A phase of GSD's roadmap has the line "Depends on: Phase 3 (why)". */
export function withPhasesInOrder(listed: Listed[]): Listed[] {
  if (!listed.some(({ body }) => DEPENDS.test(body))) return listed;
  const idOf = ({ words }: Listed) => phaseNumberOf(words) && `Phase ${phaseNumberOf(words)}`;
  const ids = new Set(listed.filter(({ passedOver }) => !passedOver).map(idOf));
  return listed.map((item) => {
    const id = item.passedOver ? undefined : idOf(item);
    if (!id) return item;
    const line = DEPENDS.exec(item.body)?.[1] ?? "";
    const numbers = line.replace(/\(.*?(\)|$)/g, "").match(/(?<![\w.])\d+(\.\d+)?/g) ?? [];
    const needs = numbers.map((number) => `Phase ${number.replace(/^0+(?=\d)/, "")}`);
    return { ...item, id, needs: needs.filter((needed) => ids.has(needed)) };
  });
}
