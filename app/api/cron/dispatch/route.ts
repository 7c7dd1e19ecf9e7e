import { requestDispatch } from "@/lib/dispatch";
import { noInput, route } from "@/lib/http";

export const POST = route(noInput, (chief) => ({ request: requestDispatch(chief, "cycle") }), 202);
