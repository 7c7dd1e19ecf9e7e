import { useState } from "react";
import { Button } from "@/components/ui/button";
import { isUnderWay, type QueueRow } from "@/lib/display";
import { OrderForm, type OrderFormText } from "./order-form";
import { OrderText } from "./order-text";
import type { QueueState } from "./use-queue-state";

const textOf = ({ title, body, fields = {} }: QueueRow): OrderFormText => ({ title, body, fields });

export function EditOrder({ row, queue }: { row: QueueRow; queue: QueueState }) {
  /** The version that the edit replaces. The server refuses the edit if the order is no longer this one. */
  const [base, setBase] = useState(row);
  const differs = (a: unknown, b: unknown) => JSON.stringify(a) !== JSON.stringify(b);
  const changedElsewhere = differs(textOf(row), textOf(base));
  const save = async (text: OrderFormText) => {
    const was = textOf(base);
    const content = Object.fromEntries(
      Object.entries(text).filter(([name, value]) => differs(value, was[name as keyof OrderFormText])),
    );
    // A new art changes the fingerprint too, but not the text that is being replaced.
    if (Object.keys(content).length === 0 || (await queue.triage.rewrite(changedElsewhere ? base : row, content)))
      queue.stopEditing();
  };
  return (
    <div className="pt-1 pr-3 pb-3 pl-11 xl:pl-14">
      <OrderForm
        label="Edit the order"
        initial={textOf(base)}
        submit="Save"
        onSubmit={save}
        onCancel={queue.stopEditing}
      >
        {changedElsewhere && !queue.changes.saving && (
          <div role="alert" className="space-y-1.5 rounded-lg bg-yellow-wash p-3">
            <p className="font-medium">This order was changed elsewhere while you were editing. It now reads:</p>
            <p className="wrap-anywhere">{row.title}</p>
            <OrderText row={row} />
            <Button size="small" onClick={() => setBase(row)}>
              Replace it with my text
            </Button>
          </div>
        )}
        {(row.state === "approved" || isUnderWay(row)) && (
          <p className="text-[13px] text-soft">
            {isUnderWay(row)
              ? "A change stops its run before it lands. The work is kept."
              : "A change voids the approval."}
          </p>
        )}
      </OrderForm>
    </div>
  );
}
