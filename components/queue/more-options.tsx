import { type ReactNode, useRef } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input, Select } from "@/components/ui/field";
import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS } from "@/lib/display";

const SCHEDULES = "day week month monday tuesday wednesday thursday friday saturday sunday".split(" ");

const FLOWS = {
  planned: "A change, planned first",
  designed: "A change, designed and tested first",
  report: "A report",
};

/** Whether one of these controls shows a field as it is written. */
export function hasControl(name: string, value: string): boolean {
  if (name === "every") return SCHEDULES.includes(value);
  return name === "flow" ? Object.hasOwn(FLOWS, value) : name === "not-before" && /^\d{4}-\d\d-\d\d$/.test(value);
}

interface Props {
  fieldOf(field: string): string;
  set(field: string, value: string): void;
  attach(files: File[]): void;
  children?: ReactNode;
}

/** What few orders need. */
export function MoreOptions({ fieldOf, set, attach, children }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const every = fieldOf("every");
  return (
    <div className="flex flex-wrap items-end gap-2 py-1">
      <Field label="Result">
        <Select
          value={hasControl("flow", fieldOf("flow")) ? fieldOf("flow") : ""}
          onChange={({ target }) => set("flow", target.value)}
        >
          <option value="">A change</option>
          {Object.entries(FLOWS).map(([flow, label]) => (
            <option key={flow} value={flow}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Repeats">
        <Select value={every} onChange={({ target }) => set("every", target.value)}>
          <option value="">Never</option>
          {[...new Set([...SCHEDULES, every].filter(Boolean))].map((schedule) => (
            <option key={schedule} value={schedule}>
              Every {schedule}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Not before">
        <Input type="date" value={fieldOf("not-before")} onChange={({ target }) => set("not-before", target.value)} />
      </Field>
      <Button
        title={`Or paste or drop them. Up to ${MAX_ATTACHMENTS}, of ${MAX_ATTACHMENT_BYTES / 2 ** 20} MB each.`}
        onClick={() => picker.current?.click()}
      >
        Attach files…
      </Button>
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        onChange={({ target }) => {
          attach([...(target.files ?? [])]);
          target.value = "";
        }}
      />
      {children}
    </div>
  );
}
