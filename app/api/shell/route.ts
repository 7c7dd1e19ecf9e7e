import { noInput, route } from "@/lib/http/route";
import { readShell } from "@/lib/views/shell";

export const GET = route(noInput, readShell);
