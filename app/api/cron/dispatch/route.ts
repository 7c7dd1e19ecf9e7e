import { request } from "@/lib/dispatch";
import { noInput, route } from "@/lib/http";

export const POST = route(noInput, (chief) => ({ request: request(chief, "cycle") }), 202);
