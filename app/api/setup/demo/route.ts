import { noInput, route } from "@/lib/http";
import { openDemo } from "@/lib/setup";

export const POST = route(noInput, openDemo);
