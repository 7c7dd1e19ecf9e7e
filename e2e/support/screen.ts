import { carryOutDueActions, requestAction } from "@/lib/actions/undoable";
import { saveDraft } from "@/lib/drafts/save";
import { draftsSince } from "@/lib/drafts/store";
import { onlyQuestion } from "./check";
import { clocked } from "./night";
import { shop } from "./shop";

/** The dashboard's side of a world, on a clock that the test moves. It is ahead, so that no wait ends while a command runs. */
export function screen(w) {
  const start = Date.now() + 600_000;
  const { chief: own, tick, setTime } = clocked(w, start);
  const chief = { ...own, actor: "dashboard" };
  let count = 0;
  return {
    chief,
    /** Asks, confirms what is described, and returns the id of the action that now waits. */
    async confirm(action, device?: number) {
      const { confirmation } = await requestAction(chief, action);
      return (await requestAction(chief, action, confirmation.covers, device)).id;
    },
    after: (seconds) => tick(start + seconds * 1000),
    /** The wait ends, and nothing else has happened yet. */
    endWait() {
      setTime(own.now() + 8000);
      return carryOutDueActions(chief);
    },
    type(key, value) {
      const { version, values } = draftsSince(chief, 0);
      saveDraft(chief, { key, value, base: values[key] ?? null, seen: version, tab: "tab", count: ++count });
    },
    drafts: () => draftsSince(chief, 0).values,
  };
}

export async function atGateTwo() {
  const s = await shop();
  await s.w.orders("shop", { a: { art: "dialog" } });
  await s.w.chief("run", "shop/a");
  const gate = await onlyQuestion(s.w, "final-approval");
  return { ...s, gate, land: { do: "answer", question: gate.id, option: "approve" } };
}
