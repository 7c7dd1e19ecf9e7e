import { cx } from "./cx";

interface Props<Value extends string> {
  label: string;
  options: readonly Value[];
  value: Value | null;
  onChange: (value: Value) => void;
  labels?: Partial<Record<Value, string>>;
  size?: "normal" | "small";
}

/** One of a few, all in view. */
export function Segmented<Value extends string>({ label, options, value, onChange, labels, size }: Props<Value>) {
  return (
    <fieldset aria-label={label} className="inline-flex shrink-0 rounded-md border border-edge bg-card text-xs">
      {options.map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className={cx(
            "whitespace-nowrap first:rounded-l-[5px] last:rounded-r-[5px]",
            size === "small" ? "h-6 px-1.5 max-md:min-w-9" : "h-8 px-2.5",
            option === value ? "bg-ink text-paper" : "text-soft hover:bg-wash hover:text-ink",
          )}
        >
          {labels?.[option] ?? option}
        </button>
      ))}
    </fieldset>
  );
}
