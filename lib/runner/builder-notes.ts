import * as z from "zod";
import { builderNotesOf } from "@/lib/runs";
import { clip } from "@/lib/text";
import type { BuilderNotes, JournalEntry } from "@/lib/types";
import { bullets, promptSection } from "./prompt";

const texts = z.array(z.string()).nullish();

/** Their part of the builder's result. */
export const notesShape = { caveats: texts, ownerSteps: texts, withdrawn: texts };

const LONGEST = 2000;

/** Models fill a list that they have nothing for with such words, and one of them must not hold a release. */
const SAYS_NOTHING =
  /^((none|nothing|no (manual |owner )?(steps?|actions?|caveats?))( (is|are))?( (needed|required))?|n\/a|-)?\.?$/i;

const tidy = (list: string[] | null | undefined) =>
  (list ?? []).map((text) => clip(text.trim(), LONGEST)).filter((text) => !SAYS_NOTHING.test(text));

/** The notes after a round. An earlier one stays until the builder withdraws it: a fix round thinks only of its fix. */
export function notesAfter(
  journal: JournalEntry[],
  result: z.infer<z.ZodObject<typeof notesShape>>,
): Partial<BuilderNotes> {
  const earlier = builderNotesOf(journal);
  const withdrawn = new Set(tidy(result.withdrawn).map(withoutBullet));
  const merged = (key: keyof BuilderNotes) => [
    ...new Set([...earlier[key].filter((text) => !withdrawn.has(withoutBullet(text))), ...tidy(result[key])]),
  ];
  const notes = { caveats: merged("caveats"), ownerSteps: merged("ownerSteps") };
  return [earlier, notes].some(({ caveats, ownerSteps }) => caveats.length + ownerSteps.length > 0) ? notes : {};
}

const withoutBullet = (text: string) => text.replace(/^- /, "");

/** What the builder is told of its notes from earlier rounds. */
export function earlierNotes(journal: JournalEntry[]): string[] {
  const { caveats, ownerSteps } = builderNotesOf(journal);
  if (caveats.length + ownerSteps.length === 0) return [];
  return [
    "These notes from earlier rounds stand, so do not repeat them. If one no longer applies, copy its exact text into `withdrawn`.",
    promptSection("earlier-caveats", bullets(caveats)),
    promptSection("earlier-owner-steps", bullets(ownerSteps)),
  ];
}
