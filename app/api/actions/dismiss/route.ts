import { z } from "zod";
import { route } from "@/lib/http";
import { dismissRefusal } from "@/lib/store";

export const POST = route(z.object({ id: z.int() }), (chief, { id }) => dismissRefusal(chief, id));
