import { noInput, route } from "@/lib/http/route";
import { readQueue } from "@/lib/views/queue";

export const GET = route(noInput, readQueue);
