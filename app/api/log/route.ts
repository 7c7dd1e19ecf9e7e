import { route } from "@/lib/http";
import { logQuery, readLog } from "@/lib/views";

export const GET = route(logQuery, readLog);
