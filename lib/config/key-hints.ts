import * as z from "zod";
import { configSchema, projectSchema } from "./schema";

/** What the owner probably meant by an unknown key under `path`. */
export function hintForKey(path: PropertyKey[], key: string): string {
  const here = keysAt(configSchema, path);
  const section = keysAt(configSchema, []).find((name) => keysAt(configSchema, [name]).includes(key));
  const likely = closest(key, here);
  if (likely) return `Did you mean "${likely}"?`;
  if (section) return `It belongs under "${section}".`;
  if (keysAt(projectSchema, []).includes(key)) return 'It belongs under a project\'s name in "projects".';
  if (keysAt(configSchema, []).includes(key)) return "It belongs at the top level, without indentation.";
  return `The keys here are ${here.join(", ")}.`;
}

export function closest(word: string, choices: string[]): string | undefined {
  const fold = (text: string) => text.toLowerCase().replace(/[-_ ]/g, "").slice(0, 60);
  const allowed = word.length > 5 ? 2 : 1;
  return choices
    .map((choice) => ({ choice, edits: distance(fold(word), fold(choice)) }))
    .filter(({ edits }) => edits <= allowed)
    .sort((a, b) => a.edits - b.edits)[0]?.choice;
}

/** Edits from one word to the other, up to three. Two swapped letters are one edit. */
function distance(a: string, b: string, most = 3): number {
  if (a === b || most === 0) return 0;
  if (a[0] === b[0]) return distance(a.slice(1), b.slice(1), most);
  const suffixes: [string, string][] = [
    [a.slice(1), b],
    [a, b.slice(1)],
    [a.slice(1), b.slice(1)],
  ];
  if (a[0] === b[1] && a[1] === b[0]) suffixes.push([a.slice(2), b.slice(2)]);
  return 1 + Math.min(...suffixes.map(([left, right]) => distance(left, right, most - 1)));
}

function keysAt(schema: unknown, path: PropertyKey[]): string[] {
  const [step, ...rest] = path;
  if (schema instanceof z.ZodObject) {
    return step === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[String(step)], rest);
  }
  if (schema instanceof z.ZodRecord) {
    if (step !== undefined) return keysAt(schema.valueType, rest);
    return schema.keyType instanceof z.ZodEnum ? schema.keyType.options.map(String) : [];
  }
  if (schema instanceof z.ZodArray) return step === undefined ? [] : keysAt(schema.element, rest);
  if (schema instanceof z.ZodPipe) return [...keysAt(schema.in, path), ...keysAt(schema.out, path)];
  if (schema instanceof z.ZodUnion) return [...new Set(schema.options.flatMap((option) => keysAt(option, path)))];
  return schema instanceof z.ZodType && "innerType" in schema.def ? keysAt(schema.def.innerType, path) : [];
}
