import { z } from "zod";
import { createOrder, inBatch } from "@/lib/changes";
import { clearDraftIf } from "@/lib/drafts";
import { contentInput, route } from "@/lib/http";
import { projectNamed } from "@/lib/projects";
import { draftKey } from "@/lib/types";

export const POST = route(contentInput.extend({ project: z.string(), title: z.string() }), (chief, draft) => {
  const project = projectNamed(chief.config(), chief.home, draft.project);
  let id = "";
  const batch = inBatch(chief, chief.actor, (batch) => {
    id = createOrder(chief, batch, { ...draft, project, origin: "the dashboard" }).id;
    clearDraftIf(chief, draftKey.newOrder, ({ title, body }) => title === draft.title && body === draft.body);
  });
  return { batch, id };
});
