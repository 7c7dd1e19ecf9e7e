import { z } from "zod";
import type { Role } from "@/lib/config/schema";
import { RESULTS } from "./results";

/** A role's result as JSON Schema. Model APIs take only an object at the top, so a union's variants are merged. */
export function resultSchema(role: Role): z.core.JSONSchema.JSONSchema {
  const result = RESULTS[role];
  const { $schema, ...schema } = z.toJSONSchema(
    result instanceof z.ZodDiscriminatedUnion ? merged(result.options) : result,
    { io: "input" },
  );
  return schema;
}

function merged(variants: readonly z.ZodObject[]): z.ZodObject {
  const fields = z.object(Object.assign({}, ...variants.map(({ shape }) => shape))).partial();
  return fields.extend({ status: z.enum(variants.map(({ shape }) => String(shape.status.value))) });
}
