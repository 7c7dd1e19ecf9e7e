import { stringify } from "yaml";
import * as z from "zod";
import { ChiefError, messageOf } from "@/lib/errors";
import { clip } from "@/lib/text";
import { meansFinished } from "../progress";
import { prioOfWord, type Tracked } from "./tracked";

const id = z.union([z.string(), z.number()]).transform(String);
/** Agents write these files by hand too, and put a list or a map where a text belongs. */
const text = z
  .unknown()
  .optional()
  .transform((value) => (typeof value === "string" || value == null ? value : stringify(value)));

const bead = z.object({
  id,
  title: z.string(),
  description: text,
  design: text,
  acceptance_criteria: text,
  notes: text,
  status: text,
  priority: id.nullish(),
  issue_type: text,
  due_at: text,
  created_at: text,
  updated_at: text,
  ephemeral: z.boolean().nullish(),
  pinned: z.boolean().nullish(),
  is_template: z.boolean().nullish(),
  dependencies: z.array(z.object({ depends_on_id: id, type: text })).nullish(),
});

interface BeadLine {
  line: string;
  issue: z.infer<typeof bead>;
}

const isClosed = ({ status }: { status?: string | null }) => status === "tombstone" || meansFinished(status ?? "");

const NOT_WORK = ["message", "event", "gate", "molecule", "milestone", "agent", "role"];

/** `.beads/issues.jsonl` has one issue a line. Its priority runs from 0, the highest, to 4. */
export function tasksOfBeads(jsonl: string): Tracked[] {
  const lines = jsonl.split(/\r\n?|\n/).flatMap((line, at): BeadLine[] => {
    if (!line.trim()) return [];
    const where = `Line ${at + 1}`;
    const data = parseJson(line, where);
    // An export also holds the agent's memories.
    if (z.object({ _type: z.string().refine((type) => type !== "issue") }).safeParse(data).success) return [];
    return [{ line, issue: check(bead, data, `${where} is not an issue of beads`) }];
  });
  return latestOf(lines).map(({ line, issue }): Tracked => {
    const linked = (kind: string) =>
      (issue.dependencies ?? []).filter(({ type }) => (type ?? "blocks") === kind).map((link) => link.depends_on_id);
    const isWork = !(
      issue.ephemeral ||
      issue.pinned ||
      issue.is_template ||
      issue.status === "pinned" ||
      NOT_WORK.includes(issue.issue_type ?? "")
    );
    return {
      id: issue.id,
      title: issue.title,
      texts: [
        ["", issue.description],
        ["Design", issue.design],
        ["Acceptance criteria", issue.acceptance_criteria],
        ["Notes", issue.notes],
      ],
      prio: issue.status === "deferred" ? "low" : prioOfWord(issue.priority),
      due: issue.due_at,
      finished: isClosed(issue),
      passedOver: isWork ? null : "not a piece of work",
      parent: linked("parent-child")[0],
      needs: linked("blocks"),
      written: line,
    };
  });
}

/**
 * A later line for an id is an update, unless its `updated_at` is older, as a merge may leave it.
 * One with another title and another time of creation is a second issue that was given the same id.
 */
function latestOf(lines: BeadLine[]): BeadLine[] {
  const timeOf = (time?: string | null) => Date.parse(time ?? "");
  const latest: BeadLine[] = [];
  const places = new Map<string, number>();
  for (const each of lines) {
    const { id, title, created_at, updated_at } = each.issue;
    const created = timeOf(created_at);
    const [byTime, byTitle] = [`${id}\nat ${created}`, `${id}\nas ${title}`];
    const alike = Number.isNaN(created) ? places.get(id) : (places.get(byTime) ?? places.get(`${id}\nat NaN`));
    const at = alike ?? places.get(byTitle) ?? latest.length;
    if (!(timeOf(updated_at) < timeOf(latest[at]?.issue.updated_at))) latest[at] = each;
    places.set(id, at).set(byTime, at).set(byTitle, at);
  }
  return latest;
}

const subtask = z.object({
  id,
  title: z.string(),
  description: text,
  details: text,
  testStrategy: text,
  acceptanceCriteria: text,
  dueDate: text,
  due_date: text,
  status: text,
  priority: id.nullish(),
  dependencies: z.array(id).nullish(),
});
const taskList = z.object({ tasks: z.array(subtask.extend({ subtasks: z.array(subtask).nullish() })) });

/** Task Master's `tasks.json` has one list for each tag, or in older versions just one. Subtasks are their task's text. */
export function tasksOfTaskMaster(json: string): Tracked[] {
  const problem = "The text is JSON, but not a tasks.json of Task Master";
  const data = check(z.record(z.string(), z.unknown()), parseJson(json, "The text"), problem);
  const hasTasks = (list: unknown) => z.object({ tasks: z.array(z.unknown()) }).safeParse(list).success;
  const tags = Object.entries(hasTasks(data) ? { ...data, master: data.master ?? data } : data).filter(([, list]) =>
    hasTasks(list),
  );
  if (tags.length === 0) throw new ChiefError("invalid", `${problem}: it has no list named "tasks".`);

  return tags.flatMap(([tag, list]) => {
    const named = (number: string) => (tag === "master" ? number : `${tag} ${number}`);
    return check(taskList, list, problem).tasks.map((task): Tracked => {
      const steps = (task.subtasks ?? []).map((step) => {
        const detail = isClosed(step) ? "" : [step.description, step.details].filter(Boolean).join("\n");
        return `- [${isClosed(step) ? "x" : " "}] ${step.title}\n${detail.replace(/^(?=.)/gm, "  ")}`.trimEnd();
      });
      return {
        id: named(task.id),
        title: task.title,
        texts: [
          ["", task.description],
          ["Details", task.details],
          ["Test strategy", task.testStrategy],
          ["Acceptance criteria", task.acceptanceCriteria],
          ["Subtasks", steps.join("\n")],
        ],
        prio: task.status === "deferred" ? "low" : prioOfWord(task.priority),
        due: task.dueDate ?? task.due_date,
        finished: isClosed(task),
        // "3.2" is a subtask of task 3.
        needs: (task.dependencies ?? []).map((number) => named(number.replace(/\.\d+$/, ""))),
      };
    });
  });
}

function parseJson(json: string, where: string): unknown {
  try {
    return JSON.parse(json.trim());
  } catch (error) {
    throw new ChiefError(
      "invalid",
      `${where} is not valid JSON (${clip(messageOf(error), 120)}). Repair it and try again.`,
    );
  }
}

function check<T>(schema: z.ZodType<T>, data: unknown, problem: string): T {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new ChiefError("invalid", `${problem}: ${[issue?.path.join("."), issue?.message].filter(Boolean).join(": ")}.`);
}
