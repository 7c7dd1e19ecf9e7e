import { noInput, route } from "@/lib/http";
import { readProjects } from "@/lib/views";

export const GET = route(noInput, readProjects);
