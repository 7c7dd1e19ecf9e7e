import type { POST } from "@/app/api/actions/undo/route";
import { useAction } from "@/components/data/use-action";
import { toast } from "@/components/ui/toast";

export function useUndo() {
  return useAction<typeof POST>("/api/actions/undo", { onSuccess: () => toast("Undone. Nothing was changed.") });
}

/** Takes the undo key for an action that the shell does not know of yet. Returns how to stop. */
export function catchUndoKey(onPress: () => void): () => void {
  const onKey = (event: KeyboardEvent) => {
    const typed = event.target instanceof Element && event.target.matches("input:read-write, textarea:read-write");
    if (event.key !== "U" || typed) return;
    event.stopPropagation();
    if (!event.repeat) onPress();
  };
  window.addEventListener("keydown", onKey, true);
  return () => window.removeEventListener("keydown", onKey, true);
}
