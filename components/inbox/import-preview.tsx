"use client";

import { useState } from "react";
import type { POST as PREVIEW } from "@/app/api/inbox/import/preview/route";
import type { GET, POST } from "@/app/api/inbox/import/route";
import { useAction } from "@/components/data/use-action";
import { useView } from "@/components/data/use-view";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { ErrorState, Loading } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import type { ImportInput } from "@/lib/intake";
import { countOf } from "@/lib/text";
import { ImportRows } from "./import-rows";
import { ImportSource } from "./import-source";

/** Choose a to-do list, see what it becomes, and import exactly that. Without `project` the owner chooses one. */
export function ImportPreview({ project: given, onImported }: { project?: string; onImported?: () => void }) {
  const sources = useView<typeof GET>("/api/inbox/import");
  const [chosen, setChosen] = useState<string | null>(null);
  if (sources.error) return <ErrorState message={sources.error.message} />;
  if (!sources.data) return <Loading what="Looking for to-do files" />;
  const projects = sources.data;
  const likely = projects.find(({ files }) => files.length > 0) ?? projects[0];
  const project = projects.find(({ name }) => name === (given ?? chosen ?? likely?.name));
  if (!project) return <p className="text-soft">Orders belong to a project. Add one in Settings first.</p>;

  return (
    <div className="space-y-3">
      {given === undefined && (
        <Field label="Project">
          <Select value={project.name} onChange={(event) => setChosen(event.target.value)}>
            {projects.map(({ name, files }) => (
              <option key={name} value={name}>
                {files.length > 0 ? `${name} (${files.join(", ")})` : name}
              </option>
            ))}
          </Select>
        </Field>
      )}
      <ProjectImport key={project.name} project={project.name} files={project.files} onImported={onImported} />
    </div>
  );
}

function ProjectImport({ project, files, onImported }: { project: string; files: string[]; onImported?: () => void }) {
  const preview = useAction<typeof PREVIEW>("/api/inbox/import/preview", { inline: true });
  const commit = useAction<typeof POST>("/api/inbox/import", {
    onSuccess: ({ tally }) => {
      const updated = tally.updated > 0 ? ` and updated ${tally.updated}` : "";
      toast(`Added ${countOf(tally.added, "order")}${updated} in ${project}. Nothing was approved.`);
      preview.reset();
      onImported?.();
    },
  });
  const show = (source: ImportInput["source"] | null) =>
    source ? preview.mutate({ project, source }) : preview.reset();
  const { data: shown, variables: input } = preview;
  const changes = shown ? shown.tally.added + shown.tally.updated : 0;

  return (
    <>
      <ImportSource files={files} onChoose={show} />
      {preview.isPending && <Loading what="Reading the list" />}
      {preview.error && <ErrorState message={preview.error.message} />}
      {shown && input && (
        <>
          <ImportRows preview={shown} />
          <div className="flex flex-wrap items-center justify-between gap-3">
            <p className="text-soft text-xs">An import approves nothing, and leaves your file as it is.</p>
            <Button
              variant="primary"
              disabled={changes === 0 || commit.isPending}
              onClick={() =>
                commit.mutate({ ...input, seen: shown.fingerprint }, { onError: () => show(input.source) })
              }
            >
              {changes > 0 ? `Import ${countOf(changes, "order")}` : "Nothing to import"}
            </Button>
          </div>
        </>
      )}
    </>
  );
}
