import { z } from "zod";
import { takeBackInMain } from "@/lib/actions";
import { route } from "@/lib/http";

export const POST = route(z.object({ id: z.string() }), (chief, { id }) => takeBackInMain(chief, id));
