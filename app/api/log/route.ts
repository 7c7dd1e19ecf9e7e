import { route } from "@/lib/http/route";
import { logQuery, readLog } from "@/lib/views/log";

export const GET = route(logQuery, readLog);
