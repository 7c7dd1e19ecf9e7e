"use client";

import { useState } from "react";
import type { GET } from "@/app/api/projects/route";
import type { POST as SCAN } from "@/app/api/projects/scan/route";
import { useAction } from "@/components/data/use-action";
import { useView } from "@/components/data/use-view";
import { useCommands } from "@/components/shell/commands";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Marker } from "@/components/ui/marker";
import { Page, PageHeader } from "@/components/ui/page";
import { EmptyState, ErrorState } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import { countOf } from "@/lib/text";
import type { ProjectsView, ProjectView, Snapshot } from "@/lib/views";
import { ProjectFacts } from "./project-facts";
import { StatusFileSummary } from "./project-status";
import { RehearseButton } from "./rehearsal";

export function ProjectsScreen({ first }: { first: Snapshot<ProjectsView> }) {
  const { data, error } = useView<typeof GET>("/api/projects", { first });
  const scan = useAction<typeof SCAN>("/api/projects/scan", {
    onSuccess: ({ projects }) => toast(`Read ${countOf(projects, "project")}.`),
  });
  const scanNow = () => scan.mutate({});
  useCommands("Projects", [{ title: "Scan now", run: scanNow, disabled: scan.isPending }]);
  const { rootProblems, now } = data;
  // Adding an order changes a project's rank, and its card must not move away from under the pointer.
  const [pinned, setPinned] = useState<string[] | null>(null);
  const positionOf = ({ name }: ProjectView) => pinned?.indexOf(name) ?? 0;
  const projects = data.projects.toSorted((a, b) => positionOf(a) - positionOf(b));
  const pin = () => setPinned(projects.map(({ name }) => name));
  return (
    <Page>
      <PageHeader
        title="Projects"
        note={projects.length > 0 && `${countOf(projects.length, "project")}, by how much each needs you`}
      >
        <Button onClick={scanNow} disabled={scan.isPending}>
          {scan.isPending ? "Scanning…" : "Scan now"}
        </Button>
      </PageHeader>
      <div className="space-y-4" onPointerEnter={pin} onPointerLeave={() => setPinned(null)}>
        {error && <ErrorState message={error.message} />}
        {rootProblems.map((problem) => (
          <ErrorState key={problem} message={problem} />
        ))}
        {projects.length === 0 && (
          <EmptyState
            title="No projects yet."
            action={
              <ButtonLink href="/settings/start" variant="primary">
                Choose a folder
              </ButtonLink>
            }
          >
            Show Chief the folder that holds your repos. Each git repo in it becomes a project.
          </EmptyState>
        )}
        {projects.map((project) => (
          <Project key={project.name} project={project} now={now} />
        ))}
      </div>
    </Page>
  );
}

function Project({ project, now }: { project: ProjectView; now: number }) {
  const { name, path, problem, why, needsOwner, rehearsal } = project;
  const query = new URLSearchParams({ project: name });
  return (
    <article aria-label={name}>
      <Card className="p-4 md:px-5">
        <header className="mb-3 flex flex-wrap items-baseline gap-x-5 gap-y-2">
          <h2 title={path} className="wrap-anywhere font-serif text-2xl leading-none">
            {name}
          </h2>
          <p className="mr-auto text-soft">{needsOwner ? <Marker color="pink">{why}</Marker> : why}</p>
          <div className="flex gap-1">
            {!problem && <RehearseButton project={name} rehearsal={rehearsal} />}
            <ButtonLink size="small" variant="ghost" href={`/log?${query}`}>
              Log
            </ButtonLink>
            <ButtonLink size="small" variant="ghost" href={`/settings?${query}`}>
              Settings
            </ButtonLink>
          </div>
        </header>
        {problem && <ErrorState message={problem} className="mb-3" />}
        <div className="grid gap-x-8 gap-y-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
          <StatusFileSummary project={project} now={now} />
          <div className="max-lg:border-t max-lg:pt-4 lg:border-l lg:pl-6">
            <ProjectFacts project={project} now={now} />
          </div>
        </div>
      </Card>
    </article>
  );
}
