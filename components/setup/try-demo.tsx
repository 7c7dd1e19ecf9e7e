import type { POST } from "@/app/api/setup/demo/route";
import { useAction } from "@/components/data/use-action";
import { ToneIcon } from "@/components/log/tone";
import { Button } from "@/components/ui/button";
import { ErrorState } from "@/components/ui/states";

export function TryDemo() {
  // In this tab: a browser blocks a new one that opens so long after the click.
  const demo = useAction<typeof POST>("/api/setup/demo", { inline: true, onSuccess: (link) => location.assign(link) });
  return (
    <div className="mt-6 space-y-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Button disabled={demo.isPending} onClick={() => demo.mutate({})}>
          {demo.isPending && <ToneIcon tone="working" />}
          {demo.isPending ? "Running a made-up night…" : "Try the demo"}
        </Button>
        <p className="min-w-56 flex-1 text-soft">
          The morning after a night on made-up projects. It needs no agent, touches nothing of yours, and ends when you
          stop Chief.
        </p>
      </div>
      {demo.error && <ErrorState message={demo.error.message} />}
    </div>
  );
}
