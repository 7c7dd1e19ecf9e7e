import { useState } from "react";
import type { POST } from "@/app/api/orders/create/route";
import { post } from "@/components/data/client";
import { Card } from "@/components/ui/card";
import { Select } from "@/components/ui/field";
import { Segmented } from "@/components/ui/segmented";
import { toast } from "@/components/ui/toast";
import { clip } from "@/lib/text";
import { ARTS, type Art, PRIOS, type Prio } from "@/lib/types";
import { OrderForm, type Text } from "./order-form";
import { sides } from "./use-changes";
import type { Desk } from "./use-desk";

export function NewOrder({ desk }: { desk: Desk }) {
  const { sheet, queue } = desk;
  const [project, setProject] = useState(
    desk.filter.project || sheet.focused?.project || queue.projects[0]?.name || "",
  );
  const [art, setArt] = useState<Art>("dialog");
  const [prio, setPrio] = useState<Prio>("medium");
  const close = () => desk.setCreating(false);
  const add = (text: Text) =>
    desk.changes.make({
      label: `added “${clip(text.title, 50)}”`,
      ...sides([], () => ({})),
      send: async () => {
        const added = await post<typeof POST>("/api/orders/create", { ...text, project, art, prio });
        // The form closes only once the row is there, or the next key would mark another.
        await desk.refetch();
        sheet.arrange([added.id, ...sheet.rows.map(({ id }) => id)]);
        sheet.focusOn(added.id);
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
            {queue.projects.map(({ name }) => (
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
