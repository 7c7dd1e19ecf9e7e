import { and, eq, isNull } from "drizzle-orm";
import { type DispatchRequest, requests } from "@/db";
import type { Chief } from "./chief";

/** Asks the dispatcher for a cycle or a rehearsal. The button, the HTTP route and the CLI all come through here. */
export function requestDispatch(chief: Chief, kind: DispatchRequest["kind"], project?: string): number {
  return chief.db.insert(requests).values({ kind, project, pid: process.pid, askedAt: chief.now() }).returning().get()
    .id;
}

export function openRequests(chief: Chief): DispatchRequest[] {
  return chief.db.select().from(requests).where(isNull(requests.finishedAt)).all();
}

export function getRequest(chief: Chief, id: number): DispatchRequest | undefined {
  return chief.db.select().from(requests).where(eq(requests.id, id)).get();
}

export function finishRequest(chief: Chief, id: number, error: string | null = null): void {
  const open = and(eq(requests.id, id), isNull(requests.finishedAt));
  chief.db.update(requests).set({ finishedAt: chief.now(), error }).where(open).run();
}
