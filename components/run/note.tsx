import type { POST } from "@/app/api/orders/note/route";
import { useAction } from "@/components/data/use-action";
import { useDraft } from "@/components/data/use-draft";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { toast } from "@/components/ui/toast";
import { draftKey } from "@/lib/types";

/** It stays while it holds words, even if the run can no longer take them. */
export function NoteForm({ order, offered }: { order: string; offered: boolean }) {
  const [text, setText] = useDraft(draftKey.note(order), "");
  const send = useAction<typeof POST>("/api/orders/note", {
    onSuccess: () => toast("The run gets your note when this stage ends."),
  });
  if (!offered && !text) return null;
  return (
    <form
      className="space-y-2"
      onSubmit={(event) => {
        event.preventDefault();
        send.mutate({ id: order, text });
      }}
    >
      <Field label="A note to this run" hint="The agent gets it when this stage ends. The later stages then run again.">
        <Textarea rows={2} value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
      <Button type="submit" size="small" disabled={!text.trim() || send.isPending}>
        Send the note
      </Button>
    </form>
  );
}
