import { noInput, route } from "@/lib/http";
import { readToday } from "@/lib/views";

export const GET = route(noInput, readToday);
