import { useState } from "react";
import type { POST } from "@/app/api/orders/create/route";
import { post } from "@/components/data/client";
import { useDraft, useDraftStore } from "@/components/data/use-draft";
import { Card } from "@/components/ui/card";
import { Select } from "@/components/ui/field";
import { Segmented } from "@/components/ui/segmented";
import { toast } from "@/components/ui/toast";
import { sameDraft } from "@/lib/display";
import { clip } from "@/lib/text";
import { ARTS, draftKey, type NewOrderText, PRIOS } from "@/lib/types";
import { OrderForm, type WrittenOrder } from "./order-form";
import { beforeAndAfter } from "./use-changes";
import type { QueueState } from "./use-queue-state";

export function NewOrderForm({ queue }: { queue: QueueState }) {
  const { rowList, view } = queue;
  const drafts = useDraftStore();
  const [usual] = useState(queue.filter.project || rowList.focused?.project || view.projects[0]?.name || "");
  const [draft, setDraft] = useDraft(draftKey.newOrder, null);
  const blank: NewOrderText = { title: "", body: "", fields: [], project: usual, art: "dialog", prio: "medium" };
  const order = draft ?? blank;
  const { project, art, prio } = order;
  const change = (patch: Partial<NewOrderText>) => {
    queue.setCreating(true);
    const next = { ...order, ...patch };
    setDraft(sameDraft(next, blank) ? null : next);
  };
  const close = () => queue.setCreating(false);
  const add = (text: WrittenOrder) =>
    queue.changes.make({
      label: `added “${clip(text.title, 50)}”`,
      ...beforeAndAfter([], () => ({})),
      send: async () => {
        const added = await post<typeof POST>("/api/orders/create", { ...text, project, art, prio });
        // The form closes only once the row is there, or the next key would mark another.
        await queue.refetch();
        rowList.arrange([added.id, ...rowList.rows.map(({ id }) => id)]);
        rowList.focusOn(added.id);
        toast(`Added ${added.id}.`);
        setDraft(null);
        close();
        return added;
      },
    });
  return (
    <Card className="mb-3 max-h-[70%] shrink-0 overflow-y-auto p-4">
      <OrderForm
        label="New order"
        text={order}
        touched={draft !== null}
        focused={queue.askedToCreate}
        onChange={change}
        submit="Add the order"
        onSubmit={add}
        onCancel={() => {
          drafts.discard(draftKey.newOrder);
          close();
        }}
      >
        <div className="flex flex-wrap gap-2 pb-1">
          <Select
            required
            aria-label="Project"
            value={project}
            onChange={(event) => change({ project: event.target.value })}
            className="sm:max-w-44"
          >
            {!view.projects.some(({ name }) => name === project) && <option value="">Choose a project</option>}
            {view.projects.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
          <Segmented label="art" options={ARTS} value={art} onChange={(art) => change({ art })} />
          <Segmented label="prio" options={PRIOS} value={prio} onChange={(prio) => change({ prio })} />
        </div>
      </OrderForm>
    </Card>
  );
}
