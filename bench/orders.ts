import { PRIOS, type Prio } from "@/lib/types";

export interface SampleOrder {
  number: number;
  project: string;
  title: string;
  body: string;
  prio: Prio;
  /** The number of the order that it comes after. */
  after?: number;
}

const VERBS = ["Cache", "Validate", "Retry", "Document", "Rename", "Paginate", "Test"];
const THINGS = ["the search index", "uploads", "failed webhooks", "the export", "invoice numbers"];

/** The same orders for both tools, over ten projects unless told otherwise. */
export function sampleOrders(count: number, projects = 10): SampleOrder[] {
  return Array.from({ length: count }, (_, index) => {
    const title = `${VERBS[index % VERBS.length]} ${THINGS[index % THINGS.length]}, part ${index + 1}`;
    return {
      number: index + 1,
      project: `project-${index % projects}`,
      title,
      body: `${title}. Users have asked for this twice. Keep the public names as they are, add a test for the empty case, and say in the changelog what is different.`,
      prio: PRIOS[index % PRIOS.length] ?? "medium",
    };
  });
}

/** An ORDER file. `fields` adds to an order's own, or replaces them. */
export function orderFile(orders: SampleOrder[], fields: (order: SampleOrder) => object = () => ({})): string {
  const block = (order: SampleOrder) => {
    const { number, title, prio, body, after } = order;
    const all = { title, art: "autonomous", prio, ...(after && { after: `order-${after}` }), ...fields(order) };
    const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\n`);
    return `## ORDER order-${number}\n${lines.join("")}\n${body}\n`;
  };
  return orders.map(block).join("\n");
}
