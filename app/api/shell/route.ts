import { noInput, route } from "@/lib/http";
import { readShell } from "@/lib/views";

export const GET = route(noInput, readShell);
