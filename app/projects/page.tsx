import { ProjectsScreen } from "@/components/projects/projects-screen";
import { webChief } from "@/lib/http";
import { readProjects, snapshot } from "@/lib/views";

export const metadata = { title: "Projects" };

export default async function ProjectsPage() {
  const { version, data } = snapshot(webChief(), readProjects);
  return <ProjectsScreen first={{ version, data: await data }} />;
}
