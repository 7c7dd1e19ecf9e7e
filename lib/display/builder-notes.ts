import type { BuilderNotes } from "@/lib/types";

export type ShownNotes = BuilderNotes & { stepsDone: boolean };

/** The builder's steps and caveats, each with the label that every screen gives it. */
export function labelledNotes({ caveats, ownerSteps, stepsDone }: ShownNotes) {
  return [
    ...ownerSteps.map((text) => ({ label: stepsDone ? "Your step, done" : "Your step", text, due: !stepsDone })),
    ...caveats.map((text) => ({ label: "Caveat", text, due: false })),
  ];
}

export function notesAsLines(notes: ShownNotes): string[] {
  return labelledNotes(notes).map(({ label, text }) => `${label}: ${text}`);
}
