import type { Order } from "@/db/schema";
import type { FollowUp } from "@/lib/agents/results";
import type { Chief } from "@/lib/chief";
import { clip } from "@/lib/text/words";
import { propose } from "./mailbox";

const MOST_PER_ORDER = 3;

/** A builder's ideas reach the queue like anyone's: as proposals. */
export function proposeFollowUps(chief: Chief, order: Order, ideas: FollowUp[]): void {
  for (const { title, body } of ideas.slice(0, MOST_PER_ORDER)) {
    const origin = `the builder of ${order.id}`;
    propose(chief.home, {
      project: order.project,
      title: clip(title, 200),
      body: clip(body ?? "", 5000),
      prio: "low",
      origin,
    });
  }
}
