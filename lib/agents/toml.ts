/** A value as inline TOML, whose strings, numbers, switches and lists of them are spelled as in JSON. */
export function toml(value: unknown): string {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, each]) => `${JSON.stringify(key)}=${toml(each)}`)}}`;
}
