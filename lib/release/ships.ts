import type { Probe, ProjectConfig } from "@/lib/config";
import { expandPath } from "@/lib/home";
import type { OrderTerms } from "@/lib/orders";
import type { Delivery, Production } from "@/lib/types";

export function projectShips(settings: ProjectConfig): boolean {
  return settings.push || settings.deploy !== undefined;
}

/** Whether Chief writes to the remote's main, by a push or a pull request. */
export function usesRemote({ push, land }: ProjectConfig): boolean {
  return push || land === "pr";
}

/** Whether the host deploys a pull request as soon as it is merged. */
export function mergeDeploys(settings: ProjectConfig): boolean {
  return settings.land === "pr" && settings.push && settings.deploy === undefined;
}

/** A merge that deploys does so whatever the order says. */
export function orderShips(settings: ProjectConfig, terms: OrderTerms): boolean {
  return (terms.deploy && projectShips(settings)) || mergeDeploys(settings);
}

/** An order's `expect-*` fields: probes of the outside world, and a file that its commit must hold. */
export function expectationsOf({ expect }: OrderTerms, userHome: string): { probes: Probe[]; inRepo: Probe | null } {
  const url = expect.url ? [{ url: expect.url, contains: expect.text }] : [];
  if (!expect.file) return { probes: url, inRepo: null };
  const file = { file: expect.file, contains: expect.url ? undefined : expect.text };
  if (!/^[/~]/.test(expect.file)) return { probes: url, inRepo: file };
  return { probes: [...url, { ...file, file: expandPath(expect.file, userHome, "/") }], inRepo: null };
}

/** How far production has a run that is not done yet, if it has been accepted there. */
export function deliveryIn(production: Production | undefined, run: { id: number }): Delivery | undefined {
  const state = production?.runs[run.id];
  return state === "deployed" || state === "verified" ? state : undefined;
}

export function isLiveIn(production: Production | undefined, run: { id: number }): boolean {
  return (production?.runs[run.id] ?? "not-live") !== "not-live";
}

export function usesForge({ land, accept, forge }: ProjectConfig): boolean {
  return land === "pr" || accept.some(({ deployment }) => deployment) || Object.keys(forge ?? {}).length > 0;
}
