import { useUndoableAction } from "@/components/actions/use-undoable-action";
import { useDraft } from "@/components/data/use-draft";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { draftKey } from "@/lib/types";

/** It stays while it holds words, even if the run can no longer take them. */
export function NoteForm({ order, offered }: { order: string; offered: boolean }) {
  const [text, setText] = useDraft(draftKey.note(order), "");
  const { request, busy, dialog } = useUndoableAction();
  if (!offered && !text) return null;
  return (
    <div className="space-y-2">
      <Field label="A note to this run" hint="The agent gets it when this stage ends. The later stages then run again.">
        <Textarea rows={2} value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
      <Button size="small" disabled={!text.trim() || busy} onClick={() => request({ do: "note", order, text })}>
        Send the note
      </Button>
      {dialog}
    </div>
  );
}
