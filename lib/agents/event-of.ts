import type * as z from "zod";

/**
 * An event of an agent's stream, or undefined if it is of another kind. A failed `safeParse` returns an object with a
 * getter, which V8 puts into its old generation: it would keep each such event until the next full collection.
 */
export function eventOf<Schema extends z.ZodType>(schema: Schema, event: unknown): z.output<Schema> | undefined {
  return schema.validate(event) ? schema.parse(event) : undefined;
}
