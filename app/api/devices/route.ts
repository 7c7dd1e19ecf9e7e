import { noInput, route } from "@/lib/http";
import { readDevices } from "@/lib/views";

export const GET = route(noInput, readDevices);
