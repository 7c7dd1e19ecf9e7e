import { noInput, route } from "@/lib/http/route";
import { readToday } from "@/lib/views/today";

export const GET = route(noInput, readToday);
