import { X } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import type { Probe } from "@/lib/config";

type Written = Omit<Probe, "status"> & { status?: number | string };

/** Edits a project's `accept`, which the form holds as JSON. */
export function ProbesInput({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const probes: Written[] = value ? JSON.parse(value) : [];
  const save = (next: Written[]) => onChange(next.length ? JSON.stringify(next) : "");
  return (
    <div className="space-y-2">
      {probes.map((probe, index) => {
        const change = (patch: Written) => save(probes.with(index, { ...probe, ...patch }));
        const isCommand = probe.command !== undefined;
        const setTarget = (target: string) => {
          const isFile = /^[/~.]/.test(target);
          change(
            isCommand ? { command: target } : { url: isFile ? undefined : target, file: isFile ? target : undefined },
          );
        };
        return (
          <div key={index} className="grid grid-cols-[5rem_1fr_auto] gap-2 md:grid-cols-[2fr_5rem_1fr_auto]">
            <Input
              aria-label={`Probe ${index + 1}: ${isCommand ? "command" : "address or file"}`}
              placeholder={isCommand ? "./what-is-live.sh" : "https://… or /path/to/file"}
              className="font-mono max-md:col-span-3"
              value={probe.url ?? probe.file ?? probe.command ?? ""}
              onChange={(event) => setTarget(event.target.value)}
            />
            <Input
              aria-label={`Probe ${index + 1}: status`}
              placeholder={isCommand ? "exit 0" : "status"}
              disabled={isCommand}
              inputMode="numeric"
              value={probe.status ?? ""}
              onChange={({ target }) => change({ status: Number(target.value) || target.value || undefined })}
            />
            <Input
              aria-label={`Probe ${index + 1}: text it must contain`}
              placeholder="text it must contain"
              className="font-mono"
              value={probe.contains ?? ""}
              onChange={(event) => change({ contains: event.target.value || undefined })}
            />
            <Button
              variant="ghost"
              aria-label={`Remove probe ${index + 1}`}
              onClick={() => save(probes.toSpliced(index, 1))}
            >
              <X size={15} />
            </Button>
          </div>
        );
      })}
      <div className="flex flex-wrap gap-2">
        <Button size="small" onClick={() => save([...probes, { url: "" }])}>
          Add a probe
        </Button>
        <Button size="small" variant="ghost" onClick={() => save([...probes, { command: "" }])}>
          Add a command as a probe
        </Button>
      </div>
    </div>
  );
}
