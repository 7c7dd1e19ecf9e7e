import { noInput, route } from "@/lib/http/route";
import { readInbox } from "@/lib/intake/inbox";

export const GET = route(noInput, readInbox);
