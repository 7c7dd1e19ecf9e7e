import { toast } from "@/components/ui/toast";
import { listOf } from "@/lib/text";

export function toastSaved({ voided }: { voided: string[] }): void {
  if (voided.length === 0) toast("Saved.");
  else toast(`Saved. That changed what ships, so approve or start ${listOf(voided, 3)} again.`);
}
