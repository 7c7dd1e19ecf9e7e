import { noInput, route } from "@/lib/http";
import { readQueue } from "@/lib/views";

export const GET = route(noInput, readQueue);
