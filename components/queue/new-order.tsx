import { useState } from "react";
import type { POST } from "@/app/api/orders/create/route";
import { post } from "@/components/data/client";
import { Card } from "@/components/ui/card";
import { Select } from "@/components/ui/field";
import { Segmented } from "@/components/ui/segmented";
import { toast } from "@/components/ui/toast";
import { clip } from "@/lib/text";
import { ARTS, type Art, PRIOS, type Prio } from "@/lib/types";
import { OrderForm, type OrderFormText } from "./order-form";
import { beforeAndAfter } from "./use-changes";
import type { QueueState } from "./use-queue-state";

export function NewOrderForm({ queue }: { queue: QueueState }) {
  const { rowList, view } = queue;
  const [project, setProject] = useState(
    queue.filter.project || rowList.focused?.project || view.projects[0]?.name || "",
  );
  const [art, setArt] = useState<Art>("dialog");
  const [prio, setPrio] = useState<Prio>("medium");
  const close = () => queue.setCreating(false);
  const add = (text: OrderFormText) =>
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
        close();
        return added;
      },
    });
  return (
    <Card className="mb-3 max-h-[70%] shrink-0 overflow-y-auto p-4">
      <OrderForm
        label="New order"
        initial={{ title: "", body: "", fields: {} }}
        submit="Add the order"
        onSubmit={add}
        onCancel={close}
      >
        <div className="flex flex-wrap gap-2 pb-1">
          <Select
            required
            aria-label="Project"
            value={project}
            onChange={(event) => setProject(event.target.value)}
            className="sm:max-w-44"
          >
            {view.projects.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
          <Segmented label="art" options={ARTS} value={art} onChange={setArt} />
          <Segmented label="prio" options={PRIOS} value={prio} onChange={setPrio} />
        </div>
      </OrderForm>
    </Card>
  );
}
