import { noInput, route } from "@/lib/http/route";
import { openDemo } from "@/lib/setup/demo";

export const POST = route(noInput, openDemo);
