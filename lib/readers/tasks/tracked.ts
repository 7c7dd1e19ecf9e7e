import { MAX_BODY, normalizeBody, normalizeTitle, parseDate, slugify } from "@/lib/orders";
import { clip } from "@/lib/text";
import type { Prio } from "@/lib/types";
import { MAX_TITLE } from "./drafts";
import { withOwnIds } from "./shared-ids";
import type { TaskFormat, TaskItem } from "./types";

/** A task of a tool that gives each a lasting id. */
export interface Tracked {
  id: string;
  title: string;
  /** Its texts, each under its heading. The first needs none. */
  texts: [heading: string, text: string | null | undefined][];
  prio: Prio;
  due?: string | null;
  finished: boolean;
  passedOver?: string | null;
  parent?: string | null;
  needs: string[];
  file?: string;
  written?: string;
}

const MAX_TEXT = MAX_BODY - 5000;

/** The field `from` names the tool and the id, by which a later import finds the order also under a new title. */
export function itemsOfTracked(format: TaskFormat, tasks: Tracked[]): TaskItem[] {
  const distinct = [...new Map(tasks.map((task) => [JSON.stringify(task), task])).values()];
  const unique = withOwnIds(distinct, ({ title }) => title);
  const steps = new Map<string, string[]>();
  for (const { id, parent, finished, passedOver } of unique) {
    if (!parent || finished || passedOver) continue;
    if (!steps.has(parent)) steps.set(parent, []);
    steps.get(parent)?.push(id);
  }
  const byId = new Map(unique.map((task) => [task.id, task]));
  /** To wait for a group is to wait for its steps. */
  const stepsOf = (ids: string[]) => {
    const all = new Set(ids);
    for (const id of all) for (const step of steps.get(id) ?? []) all.add(step);
    return [...all].filter((id) => !steps.has(id));
  };

  return unique.map((task) => {
    const title = normalizeTitle(task.title) || task.id;
    const group = byId.get(task.parent ?? "");
    const texts = task.texts.flatMap(([heading, text]) =>
      text?.trim() ? (heading ? `## ${heading}\n\n${text}` : text) : [],
    );
    const body = normalizeBody([title.length > MAX_TITLE ? title : [], texts].flat().join("\n\n"));
    const due = task.due && (parseDate(task.due) ?? clip(normalizeTitle(task.due), 40));
    return {
      draft: {
        slug: slugify(title),
        title: normalizeTitle(clip(title, MAX_TITLE)),
        body: clip(body, MAX_TEXT),
        art: "dialog",
        prio: task.prio,
        fields: {
          from: `${format} ${clip(normalizeTitle(task.id), 100)}`,
          ...(group && { section: clip(normalizeTitle(group.title), MAX_TITLE) }),
          ...(due && { due }),
        },
        notes:
          body.length > MAX_TEXT
            ? ["Its text is too long for an order, and was cut short. The file has the rest."]
            : [],
      },
      finished: task.finished,
      passedOver: task.finished
        ? null
        : (task.passedOver ?? (steps.has(task.id) ? "a group, whose steps are the orders" : null)),
      id: task.id,
      file: task.file,
      written: task.written,
      needs: stepsOf([...task.needs, ...(group?.needs ?? [])]).filter((id) => id !== task.id),
    };
  });
}

export function prioOfWord(word: string | null | undefined): Prio {
  if (/^(high(est)?|critical|urgent|p?[01])$/i.test(word ?? "")) return "high";
  return /^(low(est)?|p?[34])$/i.test(word ?? "") ? "low" : "medium";
}
