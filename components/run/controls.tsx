import { useRouter } from "next/navigation";
import { useState } from "react";
import type { POST as TRIAGE } from "@/app/api/orders/triage/route";
import type { POST as ANSWER } from "@/app/api/questions/answer/route";
import type { POST as GO } from "@/app/api/run/go/route";
import type { POST as REVERT } from "@/app/api/run/revert/route";
import { useAction } from "@/components/data/use-action";
import { OrderText } from "@/components/queue/order-text";
import { useCommands } from "@/components/shell/commands";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { ErrorState } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import { shortSha } from "@/lib/text";
import { ORDER_FLOWS } from "@/lib/types";
import type { RunView } from "@/lib/views";

export function Controls({ run }: { run: RunView }) {
  const { order, question, can } = run;
  /** The run as it was when the dialog opened: an approval covers what was shown, not what came since. */
  const [asking, setAsking] = useState<{ about: "resume" | "revert"; run: RunView } | null>(null);
  const stop = useAction<typeof TRIAGE>("/api/orders/triage", {
    onSuccess: () => toast("Held. The run stops, and its work is kept."),
  });
  const answer = useAction<typeof ANSWER>("/api/questions/answer", { onSuccess: ({ said }) => toast(said) });
  const retry = question?.options.find(({ key }) => key === "retry");
  const controls = [
    question &&
      retry && {
        // After the landing, trying again may push or deploy, so the button says what the option says.
        title: run.landed ? retry.label : "Retry",
        detail: retry.label,
        run: () => answer.mutate({ id: question.id, option: "retry" }),
      },
    can.stop && {
      title: "Stop",
      detail: "Holds the order. Its work is kept.",
      run: () => stop.mutate({ verdict: "hold", targets: [{ id: order.id }] }),
    },
    can.resume && { title: "Go on…", run: () => setAsking({ about: "resume", run }) },
    can.revert && { title: "Revert…", run: () => setAsking({ about: "revert", run }) },
  ].filter((control) => !!control);
  useCommands("This run", controls);
  const close = () => setAsking(null);
  return (
    <>
      {controls.map((control) => (
        <Button
          key={control.title}
          title={control.detail}
          disabled={stop.isPending || answer.isPending}
          onClick={control.run}
        >
          {control.title}
        </Button>
      ))}
      {asking?.about === "resume" && <Resume run={asking.run} onClose={close} />}
      {asking?.about === "revert" && <Revert run={asking.run} onClose={close} />}
    </>
  );
}

function Resume({ run, onClose }: { run: RunView; onClose: () => void }) {
  const router = useRouter();
  const { order } = run;
  const go = useAction<typeof GO>("/api/run/go", {
    inline: true,
    onSuccess: (id) => {
      onClose();
      // An order that was edited meanwhile gets a new run.
      if (id !== run.id) router.push(`/log/${id}`);
    },
  });
  return (
    <Dialog title={order.title} onClose={onClose}>
      <div className="space-y-1.5">
        <OrderText row={order} />
      </div>
      <p className="wrap-anywhere my-3 font-mono text-soft text-xs leading-relaxed">{run.runPreview}</p>
      {go.error && <ErrorState message={go.error.message} />}
      <DialogActions>
        <Button onClick={onClose}>Leave it</Button>
        <Button
          variant="primary"
          disabled={go.isPending}
          onClick={() =>
            go.mutate({ id: order.id, seen: order.fingerprint, flow: ORDER_FLOWS.find((name) => name === run.flow) })
          }
        >
          {order.art === "autonomous" ? "Approve and go on now" : "Go on now"}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function Revert({ run, onClose }: { run: RunView; onClose: () => void }) {
  const router = useRouter();
  const revert = useAction<typeof REVERT>("/api/run/revert", {
    inline: true,
    onSuccess: (id) => router.push(`/log/${id}`),
  });
  return (
    <Dialog title="Revert this order?" onClose={onClose}>
      <p className="mb-3 leading-relaxed">
        Chief takes this order's own change out of{" "}
        <code className="font-mono text-[13px]">{shortSha(run.landed ?? "")}</code> with a new order that starts now. It
        goes through the same check and review. Unless Chief can see that this one never went out, all of main is then
        released. History is not rewritten.
      </p>
      {revert.error && <ErrorState message={revert.error.message} />}
      <DialogActions>
        <Button onClick={onClose}>Keep it</Button>
        <Button
          variant="danger"
          disabled={revert.isPending || revert.isSuccess}
          onClick={() => revert.mutate({ id: run.order.id })}
        >
          Start the revert
        </Button>
      </DialogActions>
    </Dialog>
  );
}
