import type { POST as Pause } from "@/app/api/pause/route";
import { useUndoableAction } from "@/components/actions/use-undoable-action";
import { useLive } from "@/components/data/live";
import { updateCachedView, useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { cx } from "@/components/ui/cx";
import { toast } from "@/components/ui/toast";
import { countOf } from "@/lib/text";
import type { ShellView } from "@/lib/views";
import { useCommands } from "./commands";

function stateOf(shell: ShellView, connected: boolean): { text: string; dot: string } {
  if (!connected) return { text: "Disconnected", dot: "bg-pink" };
  if (shell.dispatcher === "down") return { text: "Dispatcher down", dot: "bg-pink" };
  if (shell.paused) return { text: "Paused", dot: "bg-yellow" };
  if (shell.running)
    return { text: `${countOf(shell.running, "order")} running`, dot: "bg-green motion-safe:animate-pulse" };
  return { text: "Dispatcher running", dot: "bg-soft" };
}

export function DispatcherStatus({ shell }: { shell: ShellView }) {
  const connected = useLive((live) => live.connected);
  const { request, busy, dialog } = useUndoableAction();
  const pause = useAction<typeof Pause>("/api/pause", {
    optimistic: ({ paused }, cache) =>
      updateCachedView<ShellView>(cache, ["/api/shell"], (view) => ({ ...view, paused })),
    onSuccess: () => toast("Paused. A running stage finishes; nothing more starts, lands or deploys."),
  });
  const stopped = shell.paused || shell.dispatcher === "down" || shell.alarms.some(({ kind }) => kind === "config");
  const runNow = () => request({ do: "cycle" });
  const toggle = () => (shell.paused ? request({ do: "resume" }) : pause.mutate({ paused: true }));
  useCommands("Chief", [
    { title: "Run now", run: runNow, disabled: stopped },
    { title: shell.paused ? "Resume" : "Pause", run: toggle },
  ]);

  const state = stateOf(shell, connected);
  return (
    <div className="flex gap-3 text-soft text-xs max-md:ml-auto max-md:items-center md:mt-auto md:flex-col md:px-2.5">
      <div className="leading-[18px]">
        <p className="flex items-center gap-1.5">
          <span className={cx("size-2 rounded-full", state.dot)} />
          {state.text}
        </p>
        {connected && !shell.paused && shell.nextCycle && <p className="max-md:hidden">Next cycle {shell.nextCycle}</p>}
      </div>
      <div className="flex gap-1.5 text-ink">
        <Button size="small" onClick={runNow} disabled={stopped} aria-disabled={busy || undefined}>
          Run now
        </Button>
        <Button size="small" variant={shell.paused ? "primary" : "plain"} onClick={toggle}>
          {shell.paused ? "Resume" : "Pause"}
        </Button>
      </div>
      {dialog}
    </div>
  );
}
