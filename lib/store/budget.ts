import { and, eq, gt, sum } from "drizzle-orm";
import { jobs } from "@/db";
import type { Config } from "@/lib/config";
import { DAY, formatTime, usd } from "@/lib/text";
import type { Chief } from "./chief";
import { type AgentUsage, readFact } from "./facts";

/** Less than this buys no useful call. */
export const SMALLEST_CAP = 0.005;

export interface Spending {
  /** Charged or reserved in the last 24 hours, without the notional dollars of subscriptions. */
  dayUsd: number;
  usage: Record<string, AgentUsage>;
}

export function readSpending(chief: Chief): Spending {
  const recent = and(gt(jobs.startedAt, chief.now() - DAY), eq(jobs.onSubscription, false));
  const day = chief.db
    .select({ total: sum(jobs.chargedUsd) })
    .from(jobs)
    .where(recent)
    .get();
  const usage = readFact(chief, "usage") ?? {};
  for (const each of Object.values(usage)) if ((each.overageUntil ?? 0) <= chief.now()) each.overageUntil = undefined;
  return { dayUsd: Number(day?.total ?? 0), usage };
}

/** What a run has been charged since the journal entry `sinceStep`. */
export function chargedTo(chief: Chief, runId: number, sinceStep: number): number {
  const own = and(eq(jobs.runId, runId), gt(jobs.stepId, sinceStep));
  return Number(
    chief.db
      .select({ total: sum(jobs.chargedUsd) })
      .from(jobs)
      .where(own)
      .get()?.total ?? 0,
  );
}

/** Whether a subscription covers this agent's calls now, so that their dollars are notional. */
export function onSubscription(spending: Spending, agent: string): boolean {
  const { quotas = [], overageUntil } = spending.usage[agent] ?? {};
  return quotas.length > 0 && overageUntil === undefined;
}

export function dayBudgetLeft(spending: Spending, config: Config, agent: string): number {
  return onSubscription(spending, agent) ? Number.POSITIVE_INFINITY : config.budget.perDay - spending.dayUsd;
}

/** Why this agent may not be called now, or null if it may. */
export function whyAgentCannotSpend(
  spending: Spending,
  config: Config,
  agent: string,
  now: number,
): { on: "agent" | "budget"; reason: string } | null {
  const { limitedUntil = null, quotas = [], overageUntil } = spending.usage[agent] ?? {};
  if (limitedUntil !== null && limitedUntil > now) {
    return { on: "agent", reason: `${agent} is at its usage limit until ${formatTime(limitedUntil, now)}` };
  }
  if (overageUntil !== undefined && !config.budget.overage) {
    const reason = `${agent} is at its usage limit until ${formatTime(overageUntil, now)}, and paid extra usage is off (\`budget.overage\`)`;
    return { on: "agent", reason };
  }
  const full = quotas.filter((quota) => quota.resetsAt > now && quota.utilization >= 1 - config.budget.quotaReserve);
  // In extra usage there is nothing left to keep.
  if (full.length && overageUntil === undefined) {
    const reset = formatTime(Math.max(...full.map((quota) => quota.resetsAt)), now);
    return { on: "agent", reason: `what is left of ${agent}'s quota is kept for you until it resets at ${reset}` };
  }
  if (dayBudgetLeft(spending, config, agent) >= SMALLEST_CAP) return null;
  return { on: "budget", reason: dayBudgetSpent(config) };
}

export function dayBudgetSpent(config: Config): string {
  return `the budget of ${usd(config.budget.perDay)} for any 24 hours is spent or reserved`;
}
