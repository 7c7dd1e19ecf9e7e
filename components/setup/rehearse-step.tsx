import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { GET } from "@/app/api/setup/agents/route";
import { get } from "@/components/data/client";
import { ToneIcon } from "@/components/log/tone";
import { RehearsalResult, RehearseButton } from "@/components/projects/rehearsal";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ErrorState, Loading } from "@/components/ui/states";
import type { SetupProject } from "@/lib/views";
import { stepLink } from "./steps";

export function RehearseStep({ projects }: { projects: SetupProject[] }) {
  const usable = projects.filter((project) => !project.problem);
  const passed = usable.some(({ rehearsal }) => rehearsal.last?.ok);
  return (
    <div className="space-y-4">
      <p className="leading-relaxed">
        A rehearsal runs a tiny throwaway order as a night would, and asks now what the night would ask. It lands and
        pushes nothing, and its agents get a budget of $2.
      </p>
      <Agents />
      <Card className="divide-y">
        {usable.map(({ name, rehearsal }) => (
          <article key={name} aria-label={name} className="space-y-2 p-4 md:px-5">
            <div className="flex items-center justify-between gap-3">
              <h2 className="wrap-anywhere font-serif text-xl">{name}</h2>
              <RehearseButton project={name} rehearsal={rehearsal} />
            </div>
            <RehearsalResult rehearsal={rehearsal} />
            {rehearsal.last?.ok === false && (
              <p className="text-soft text-xs">
                <Link href={`/settings?${new URLSearchParams({ project: name })}`} prefetch={false} className="link">
                  Change its commands or its sandbox
                </Link>
                , then rehearse again.
              </p>
            )}
          </article>
        ))}
      </Card>
      <ButtonLink href={stepLink("learn")} variant={passed ? "primary" : "plain"}>
        {passed ? "Go on" : "Go on without a rehearsal"}
      </ButtonLink>
    </div>
  );
}

function Agents() {
  // Not a live view: each look starts the agents' programs. It looks again when the owner returns from a terminal.
  const path = "/api/setup/agents";
  const { data, error } = useQuery({
    queryKey: [path],
    queryFn: () => get<typeof GET>(path),
    refetchOnWindowFocus: "always",
  });
  if (error) return <ErrorState message={error.message} />;
  if (!data) return <Loading what="Looking for your agent" />;
  return data.map(({ name, installed, version, needs, fix }) =>
    fix ? (
      <ErrorState
        key={name}
        message={`The agent ${name} is ${needs ? `too old: Chief needs ${needs} or later` : installed ? "not logged in" : "not installed"}. ${fix}`}
        action={
          <Link href="/settings" prefetch={false} className="link shrink-0">
            Use another
          </Link>
        }
      />
    ) : (
      <p key={name} className="flex items-center gap-1.5 text-soft">
        <ToneIcon tone="pass" /> The agent {name} {version} is installed.
      </p>
    ),
  );
}
