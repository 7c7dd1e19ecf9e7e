import { noInput, route } from "@/lib/http/route";
import { scanProjects } from "@/lib/projects/scan";

export const POST = route(noInput, async (chief) => ({ projects: (await scanProjects(chief)).length }));
