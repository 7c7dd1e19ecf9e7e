import { request } from "@/lib/dispatch/requests";
import { noInput, route } from "@/lib/http/route";

export const POST = route(noInput, (chief) => ({ request: request(chief, "cycle") }), 202);
