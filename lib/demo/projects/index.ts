import type { Script } from "../types";
import { blog } from "./blog";
import { csvTool } from "./csv-tool";
import { docsSite } from "./docs-site";
import { habits } from "./habits";
import { infra } from "./infra";
import { invoices } from "./invoices";
import { mcpServer } from "./mcp-server";
import { newsletter } from "./newsletter";
import { recipes } from "./recipes";
import { shop } from "./shop";

export const PROJECTS = [shop, blog, invoices, mcpServer, docsSite, newsletter, infra, habits, csvTool, recipes];

export const ORDERS = PROJECTS.flatMap(({ name, orders }) =>
  Object.entries(orders).map(([slug, order]) => ({ ...order, id: `${name}/${slug}`, project: name, slug })),
);

/** What the scripted agent does with an order. The one that fixes a red main undoes the owner's breaking commit. */
export function scriptOf(orderId: string): Script {
  const breakingCommit = PROJECTS.find(({ name }) => orderId.startsWith(`${name}/make-the-check-pass`))?.breakingCommit;
  return breakingCommit
    ? { edits: [[breakingCommit.file, breakingCommit.to, breakingCommit.from]] }
    : (ORDERS.find(({ id }) => id === orderId) ?? {});
}

export const CHECK = "node --test-reporter=spec test/all.js";
