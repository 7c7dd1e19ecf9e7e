import { z } from "zod";
import { route } from "@/lib/http";
import { readUnsent } from "@/lib/views";

/** Typing changes no view's version, so a page asks again with the version of the drafts. */
export const GET = route(z.object({ version: z.coerce.number<number>().optional() }), readUnsent);
