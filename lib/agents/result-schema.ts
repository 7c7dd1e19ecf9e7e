import * as z from "zod";

/** Model APIs take only an object at the top, so a union's variants are merged. The other variant's fields are null. */
function merged(variants: readonly z.ZodObject[]): z.ZodObject {
  const fields = variants
    .flatMap(({ shape }) => Object.entries(shape))
    .map(([name, field]) => [name, z.nullish(field)]);
  const status = z.enum(variants.map(({ shape }) => String(shape.status.value)));
  return z.object({ ...Object.fromEntries(fields), status });
}

/** OpenAI takes a schema only if every object is closed and requires all of its fields. */
function makeStrict({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }) {
  delete jsonSchema.default;
  if (!jsonSchema.properties) return;
  jsonSchema.required = Object.keys(jsonSchema.properties);
  jsonSchema.additionalProperties = false;
}

/** A role's result as JSON Schema. */
export function resultSchema(result: z.ZodType, { strict = false } = {}): z.core.JSONSchema.JSONSchema {
  const object = result instanceof z.ZodDiscriminatedUnion ? merged(result.options as z.ZodObject[]) : result;
  // Claude Code refuses a schema that names its dialect.
  const { $schema, ...schema } = z.toJSONSchema(object, { io: "input", override: strict ? makeStrict : undefined });
  return schema;
}
