import { messageOf } from "@/lib/errors";

/** A `fault` would spoil a night. A `warning` is worth knowing, and would not. */
export type Level = "ok" | "warning" | "fault";

export interface Finding {
  subject: string;
  level: Level;
  text: string;
  /** Null where nothing is wrong, or where the text already says what to do. */
  fix: string | null;
}

export function finding(subject: string, level: Level, text: string, fix: string | null = null): Finding {
  return { subject, level, text, fix };
}

/** One examination that breaks must not hide what the others found. */
export async function attempt(subject: string, examine: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await examine();
  } catch (error) {
    return [finding(subject, "fault", messageOf(error))];
  }
}
