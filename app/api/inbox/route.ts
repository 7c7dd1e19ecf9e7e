import { noInput, route } from "@/lib/http";
import { readInbox } from "@/lib/views";

export const GET = route(noInput, readInbox);
