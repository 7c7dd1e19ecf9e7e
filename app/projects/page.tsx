import { ProjectsScreen } from "@/components/projects/projects-screen";
import { webChief } from "@/lib/http/chief";
import { readProjects } from "@/lib/views/projects";
import { snapshot } from "@/lib/views/version";

export const metadata = { title: "Projects" };

export default async function ProjectsPage() {
  const { version, data } = snapshot(webChief(), readProjects);
  return <ProjectsScreen first={{ version, data: await data }} />;
}
