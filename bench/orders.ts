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
