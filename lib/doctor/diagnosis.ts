import { messageOf } from "@/lib/errors";

/** A `fault` would keep orders from finishing. A `warning` would not. */
export type Level = "ok" | "warning" | "fault";

export interface Diagnosis {
  subject: string;
  level: Level;
  text: string;
  /** Null where nothing is wrong, or where the text already says what to do. */
  fix: string | null;
}

export function diagnosis(subject: string, level: Level, text: string, fix: string | null = null): Diagnosis {
  return { subject, level, text, fix };
}

/** One examination that breaks must not hide what the others found. */
export async function attempt(
  subject: string,
  runDoctor: () => Diagnosis[] | Promise<Diagnosis[]>,
): Promise<Diagnosis[]> {
  try {
    return await runDoctor();
  } catch (error) {
    return [diagnosis(subject, "fault", messageOf(error))];
  }
}
