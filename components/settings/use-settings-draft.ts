import { useState } from "react";
import { useDraft, useDraftStore } from "@/components/data/use-draft";
import { sameDraft } from "@/lib/display";
import { secretsOf } from "@/lib/text";
import type { DraftKey } from "@/lib/types";

/** A draft of the settings in `saved`. A password or token that is typed into it stays in this page, and is not stored. */
export function useSettingsDraft<Value>(key: DraftKey<Value>, empty: NoInfer<Value>, saved: unknown) {
  const drafts = useDraftStore();
  const [stored, store] = useDraft(key, empty);
  const [typed, setTyped] = useState(empty);
  const { hide, restore } = secretsOf(saved);
  const set = (value: Value) => {
    setTyped(value);
    store(hide(value));
  };
  return [sameDraft(hide(typed), stored) ? typed : restore(stored), set, () => drafts.discard(key)] as const;
}
