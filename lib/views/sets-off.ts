import { type Probe, settingsOf } from "@/lib/config";
import { readTerms } from "@/lib/orders";
import type { World } from "@/lib/queue";
import { expectationsOf, orderShips, projectShips } from "@/lib/release";
import { limitsOf } from "@/lib/runs";
import { formatDuration, usd, withoutLogin } from "@/lib/text";
import type { Fields } from "@/lib/types";

/** What a run of this order does, and within which limits: "build → npm test → review → merge · at most 2 h, $10". */
export function setsOff(order: { project: string; fields: Fields }, world: World, userHome: string): string {
  if (world.configProblem) return "unknown until the config is fixed";
  const settings = settingsOf(world.config, order.project);
  const terms = readTerms(order);
  const ships = orderShips(settings, terms);
  const { probes, inRepo } = expectationsOf(terms, userHome);
  const steps = [
    terms.flow === "planned" && "plan → plan review",
    "build",
    settings.check === "none" ? "no check" : (settings.check ?? "(no check is set yet, so it waits)"),
    "review",
    "merge",
    ships && settings.push && "push",
    ships && settings.deploy && "deploy",
    ...[...(ships ? settings.accept : []), ...probes, ...(inRepo ? [inRepo] : [])].map(describeProbe),
  ];
  const shipping = projectShips(settings) ? "ships with the next deploy" : "nothing is deployed";
  const { deadlineMs, budgetUsd } = limitsOf(terms, world.config);
  const limits = `at most ${formatDuration(deadlineMs)}, ${usd(budgetUsd)}`;
  return [steps.filter(Boolean).join(" → "), !ships && shipping, limits].filter(Boolean).join(" · ");
}

function describeProbe({ url, file, contains }: Probe): string {
  // A probe's address may hold a password or a token.
  const target = url
    ? withoutLogin(url).replace(/^https?:\/\/|[?#].*$/gi, "")
    : file?.replace(/^.+(\/[^/]+\/[^/]+)$/, "…$1");
  if (contains) return `${target} shows ${contains === "{commit}" ? "the commit" : `"${contains}"`}`;
  return `${target} ${url ? "answers" : "exists"}`;
}
