import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent, useState } from "react";
import type { POST as DISMISS } from "@/app/api/actions/dismiss/route";
import { useAction } from "@/components/data/use-action";
import { useCommands } from "@/components/shell/commands";
import { Button } from "@/components/ui/button";
import { Inline } from "@/components/ui/inline";
import { lastingToast, toast } from "@/components/ui/toast";
import { formatDuration, SECOND } from "@/lib/text";
import type { ShellView } from "@/lib/views";
import { useUndo } from "./use-undo";

type Action = ShellView["actions"][number];

/** Offers the undo of each action that waits, and says how it ended. A refusal stays until it is dismissed. */
export function PendingActions({ shell: { actions, dispatcher } }: { shell: ShellView }) {
  const [doneBefore] = useState(() => actions.filter(({ state }) => state === "done").map(({ id }) => id));
  const undo = useUndo();
  const dismiss = useAction<typeof DISMISS>("/api/actions/dismiss");
  const latest = actions.findLast(({ state }) => state === "pending");
  useCommands("Chief", [
    {
      title: "Undo the last answer or start",
      keys: ["U", "z"],
      run: () => latest && undo.mutate({ id: latest.id }),
      disabled: !latest,
    },
  ]);
  return actions
    .filter(({ id, state }) => state !== "undone" && !doneBefore.includes(id))
    .map((action) => (
      <ActionToast
        key={`${action.id} ${action.state} ${action.state === "pending" && dispatcher}`}
        action={action}
        stalled={dispatcher === "down"}
        onPress={() => (action.state === "pending" ? undo : dismiss).mutate({ id: action.id })}
      />
    ));
}

interface Props {
  action: Action;
  /** No dispatcher is there to carry it out. */
  stalled: boolean;
  onPress: () => void;
}

function ActionToast(props: Props) {
  const router = useRouter();
  const show = useEffectEvent(() => {
    const { state, result } = props.action;
    if (state !== "done") return lastingToast(<Notice {...props} />);
    const watch = { label: "Watch the run", onClick: () => router.push(`/log/${result?.run}`) };
    return toast(result?.said ?? "", result?.run ? watch : undefined);
  });
  useEffect(() => show(), []);
  return null;
}

function Notice({ action: { state, title, setsOff, leftMs, result }, stalled, onPress }: Props) {
  const pending = state === "pending";
  return (
    <div className="flex items-center gap-3">
      <div className="min-w-0 flex-1">
        <p className="font-medium">
          <Inline>{pending ? title : `Not done: ${title}`}</Inline>
        </p>
        <p className="text-soft text-xs">
          <Inline>{pending ? setsOff : (result?.said ?? "")}</Inline>{" "}
          {pending && <Countdown leftMs={leftMs} stalled={stalled} />}
        </p>
      </div>
      <Button className="max-md:h-11" shortcut={pending ? "U" : undefined} onClick={onPress}>
        {pending ? "Undo" : "Dismiss"}
      </Button>
    </div>
  );
}

function Countdown({ leftMs, stalled }: { leftMs: number; stalled: boolean }) {
  const [left, setLeft] = useState(leftMs);
  useEffect(() => {
    const dueAt = Date.now() + leftMs;
    const timer = setInterval(() => setLeft(dueAt - Date.now()), 250);
    return () => clearInterval(timer);
  }, [leftMs]);
  const when = stalled
    ? "once the dispatcher runs"
    : left > 0
      ? `in ${formatDuration(Math.ceil(left / SECOND) * SECOND)}`
      : "now";
  return (
    <span role="timer" className="whitespace-nowrap tabular-nums">
      Takes effect {when}.
    </span>
  );
}
