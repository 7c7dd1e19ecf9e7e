import { z } from "zod";
import { revokeDevice } from "@/lib/devices";
import { route } from "@/lib/http";

export const POST = route(z.object({ id: z.int() }), (chief, { id }) => ({ name: revokeDevice(chief, id).name }));
