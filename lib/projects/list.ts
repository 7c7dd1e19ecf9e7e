import { asc, eq } from "drizzle-orm";
import { projects } from "@/db";
import type { Chief } from "@/lib/store";
import type { ProjectScan } from "@/lib/types";

/** As of the last scan. */
export function listProjects(chief: Chief): ProjectScan[] {
  const rows = chief.db.select().from(projects).orderBy(asc(projects.name)).all();
  return rows.map((row) => row.scan);
}

export function scannedProject(chief: Chief, name: string): ProjectScan | undefined {
  return chief.db.select().from(projects).where(eq(projects.name, name)).get()?.scan;
}
