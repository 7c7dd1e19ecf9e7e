import { noInput, route } from "@/lib/http";
import { requestDispatch } from "@/lib/store";

export const POST = route(noInput, (chief) => ({ request: requestDispatch(chief, "cycle") }), 202);
