import type { ChangeEvent } from "react";
import { cx } from "@/components/ui/cx";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import type { SettingField } from "@/lib/display";
import { ProbesInput } from "./probes-input";
import { describeServices, ServicesInput } from "./services-input";

interface Props {
  field: SettingField;
  value: string;
  onChange: (value: string) => void;
  agents: string[];
  /** What the repo's files suggest. */
  suggested?: string | null;
}

export function SettingInput({ field, value, onChange, agents, suggested }: Props) {
  const { kind, label, usual } = field;
  const control = { value, onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.target.value) };
  const hint =
    suggested && !value ? (
      <button type="button" className="link wrap-anywhere text-left" onClick={() => onChange(suggested)}>
        Use{" "}
        <code className="whitespace-pre-wrap font-mono">
          {kind === "services" ? describeServices(suggested) : suggested}
        </code>
        , as the repo suggests
      </button>
    ) : (
      field.hint
    );
  switch (kind) {
    case "flag":
      return (
        <div className="sm:pt-6">
          <label className="flex items-center gap-2">
            <input
              type="checkbox"
              className="size-4 accent-ink"
              checked={(value || usual) === "true"}
              onChange={(event) => onChange(String(event.target.checked))}
            />
            {label}
          </label>
          {hint && <p className="mt-1 pl-6 text-soft text-xs">{hint}</p>}
        </div>
      );
    case "probes":
    case "services":
      return (
        <fieldset className="col-span-full min-w-0">
          <legend className="mb-1 font-medium text-xs">{label}</legend>
          {kind === "probes" ? (
            <ProbesInput value={value} onChange={onChange} />
          ) : (
            <ServicesInput value={value} onChange={onChange} />
          )}
          <p className="mt-1 text-soft text-xs">{hint}</p>
        </fieldset>
      );
    case "agent":
      return (
        <Field label={label} hint={hint}>
          <Select {...control}>
            <option value="">Default: {usual}</option>
            {agents.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      );
    case "list":
    case "names":
    case "variables":
    case "prose":
    case "command":
      // A command may have several lines, which an input would join.
      return (
        <Field
          label={label}
          hint={hint}
          className={kind === "prose" || kind === "variables" || field.key === "roots" ? "col-span-full" : undefined}
        >
          <Textarea
            {...control}
            rows={Math.min(8, Math.max(kind === "command" ? 1 : 2, value.split("\n").length))}
            spellCheck={kind === "prose"}
            className={cx(
              "field-sizing-content max-h-[60vh]",
              kind !== "command" && "min-h-14",
              kind !== "prose" && "font-mono",
            )}
          />
        </Field>
      );
    case "text":
    case "number":
      return (
        <Field label={label} hint={hint}>
          <Input {...control} placeholder={usual} inputMode={kind === "number" ? "decimal" : undefined} />
        </Field>
      );
  }
}
