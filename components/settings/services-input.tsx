import { X } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Input, Textarea } from "@/components/ui/field";

interface Written {
  run?: string;
  port?: number | string;
}

/** Edits a project's `services`, which the form holds as JSON. */
export function ServicesInput({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const services: Written[] = value ? JSON.parse(value) : [];
  const save = (next: Written[]) => onChange(next.length ? JSON.stringify(next) : "");
  return (
    <div className="space-y-2">
      {services.map((service, index) => {
        const change = (patch: Written) => save(services.with(index, { ...service, ...patch }));
        return (
          <div key={index} className="grid grid-cols-[minmax(0,1fr)_5rem_auto] items-start gap-2">
            <Textarea
              aria-label={`Service ${index + 1}: command`}
              placeholder="./scripts/test-db.sh"
              rows={1}
              spellCheck={false}
              className="field-sizing-content resize-none font-mono"
              value={service.run ?? ""}
              onChange={(event) => change({ run: event.target.value })}
            />
            <Input
              aria-label={`Service ${index + 1}: port`}
              placeholder="port"
              inputMode="numeric"
              value={service.port ?? ""}
              onChange={({ target }) => change({ port: Number(target.value) || target.value || undefined })}
            />
            <Button
              variant="ghost"
              aria-label={`Remove service ${index + 1}`}
              onClick={() => save(services.toSpliced(index, 1))}
            >
              <X size={15} />
            </Button>
          </div>
        );
      })}
      <Button size="small" onClick={() => save([...services, { run: "" }])}>
        Add a service
      </Button>
    </div>
  );
}

/** What the form holds, one service to a line. */
export function describeServices(value: string): string {
  const services: Written[] = JSON.parse(value);
  return services.map(({ run, port }) => `${run} (port ${port})`).join("\n");
}
