import { useState } from "react";
import { Button } from "@/components/ui/button";
import { isUnderWay, type Row } from "@/lib/display";
import { OrderForm, type Text } from "./order-form";
import { OrderText } from "./order-text";
import type { Desk } from "./use-desk";

const textOf = ({ title, body, fields = {} }: Row): Text => ({ title, body, fields });

export function EditOrder({ row, desk }: { row: Row; desk: Desk }) {
  /** The version that the edit replaces. The server refuses the edit if the order is no longer this one. */
  const [base, setBase] = useState(row);
  const differs = (a: unknown, b: unknown) => JSON.stringify(a) !== JSON.stringify(b);
  const overtaken = differs(textOf(row), textOf(base));
  const save = async (text: Text) => {
    const was = textOf(base);
    const content = Object.fromEntries(
      Object.entries(text).filter(([name, value]) => differs(value, was[name as keyof Text])),
    );
    // A new art changes the fingerprint too, but not the text that is being replaced.
    if (Object.keys(content).length === 0 || (await desk.triage.rewrite(overtaken ? base : row, content)))
      desk.stopEditing();
  };
  return (
    <div className="pt-1 pr-3 pb-3 pl-11 xl:pl-14">
      <OrderForm
        label="Edit the order"
        initial={textOf(base)}
        submit="Save"
        onSubmit={save}
        onCancel={desk.stopEditing}
      >
        {overtaken && !desk.changes.saving && (
          <div role="alert" className="space-y-1.5 rounded-lg bg-yellow-wash p-3">
            <p className="font-medium">This order was changed elsewhere while you were editing. It now reads:</p>
            <p className="wrap-anywhere">{row.title}</p>
            <OrderText row={row} />
            <Button size="small" onClick={() => setBase(row)}>
              Let my text replace it
            </Button>
          </div>
        )}
        {(row.state === "approved" || isUnderWay(row)) && (
          <p className="text-[13px] text-soft">
            {isUnderWay(row)
              ? "A change stops its run before it lands. The work is kept."
              : "A change takes the approval back."}
          </p>
        )}
      </OrderForm>
    </div>
  );
}
