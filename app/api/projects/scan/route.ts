import { scanProjects } from "@/lib/changes";
import { noInput, route } from "@/lib/http";

export const POST = route(noInput, async (chief) => ({ projects: (await scanProjects(chief)).length }));
