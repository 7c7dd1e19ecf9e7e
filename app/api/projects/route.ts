import { noInput, route } from "@/lib/http/route";
import { readProjects } from "@/lib/views/projects";

export const GET = route(noInput, readProjects);
