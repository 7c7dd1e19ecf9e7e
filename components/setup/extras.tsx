import { describeServices } from "@/components/settings/services-input";
import type { SuggestedExtras } from "@/lib/settings";

export interface ExtrasTaken {
  files?: boolean;
  /** With the variables, which say where a service is. */
  services?: boolean;
  docs?: boolean;
}

export function takenExtras({ copy, env, services, docs }: SuggestedExtras, taken: ExtrasTaken): SuggestedExtras {
  return { ...(taken.files && { copy }), ...(taken.services && { env, services }), ...(taken.docs && { docs }) };
}

interface Props {
  suggested: SuggestedExtras;
  taken: ExtrasTaken;
  onChange: (patch: ExtrasTaken) => void;
}

/** Nothing is ticked at first, as the builder gets whatever is in these files. */
export function Extras({ suggested: { copy, env, services, docs }, taken, onChange }: Props) {
  const offers = [
    { key: "files", label: "Copy in these ignored files. Agents can read them.", text: copy },
    {
      key: "services",
      label: services
        ? `Start this for the builder and the check${env ? ", and set these variables" : ""}`
        : "Set these variables",
      text: [services && describeServices(services), env].filter(Boolean).join("\n"),
    },
    { key: "docs", label: "Let agents read the documentation on these hosts", text: docs },
  ] as const;
  return offers.map(
    ({ key, label, text }) =>
      text && (
        <div key={key} className="col-span-full min-w-0">
          <label className="flex items-center gap-2">
            <input
              type="checkbox"
              className="size-4 shrink-0 accent-ink"
              checked={taken[key] ?? false}
              onChange={(event) => onChange({ [key]: event.target.checked })}
            />
            {label}
          </label>
          <p className="wrap-anywhere mt-1 whitespace-pre-wrap pl-6 font-mono text-soft text-xs">{text}</p>
        </div>
      ),
  );
}
