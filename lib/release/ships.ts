import type { Probe, ProjectConfig } from "@/lib/config";
import { expandPath } from "@/lib/home";
import type { OrderTerms } from "@/lib/orders";

export function projectShips(settings: ProjectConfig): boolean {
  return settings.push || settings.deploy !== undefined;
}

export function orderShips(settings: ProjectConfig, terms: OrderTerms): boolean {
  return terms.deploy && projectShips(settings);
}

/** An order's `expect-*` fields: probes of the outside world, and a file that its commit must hold. */
export function expectationsOf({ expect }: OrderTerms, userHome: string): { probes: Probe[]; inRepo: Probe | null } {
  const url = expect.url ? [{ url: expect.url, contains: expect.text }] : [];
  if (!expect.file) return { probes: url, inRepo: null };
  const file = { file: expect.file, contains: expect.url ? undefined : expect.text };
  if (!/^[/~]/.test(expect.file)) return { probes: url, inRepo: file };
  return { probes: [...url, { ...file, file: expandPath(expect.file, userHome, "/") }], inRepo: null };
}
