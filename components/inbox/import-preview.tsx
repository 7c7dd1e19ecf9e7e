"use client";

import { useEffect, useEffectEvent } from "react";
import type { POST as PREVIEW } from "@/app/api/inbox/import/preview/route";
import type { GET, POST } from "@/app/api/inbox/import/route";
import { useAction } from "@/components/data/use-action";
import { useDraft } from "@/components/data/use-draft";
import { useView } from "@/components/data/use-view";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { ErrorState, Loading } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import type { ImportInput } from "@/lib/intake";
import { countOf, listOf } from "@/lib/text";
import { draftKey, type ImportDraft } from "@/lib/types";
import { ImportRows, isChange } from "./import-rows";
import { ImportSource } from "./import-source";

interface Props {
  /** Without it the owner chooses one. */
  project?: string;
  /** A file of that project to preview at once. */
  first?: string;
  onImported?: () => void;
}

/** Choose a to-do list, see what it becomes, and import exactly what is ticked. */
export function ImportPreview({ project: given, first, onImported }: Props) {
  const sources = useView<typeof GET>("/api/inbox/import");
  const [draft, setDraft, discard] = useDraft(draftKey.import(given), { project: "", text: "" });
  if (sources.error) return <ErrorState message={sources.error.message} />;
  if (!sources.data) return <Loading what="Looking for to-do files" />;
  const projects = sources.data;
  const likely = projects.find(({ files }) => files.length > 0) ?? projects[0];
  if (!likely) return <p className="text-soft">Orders belong to a project. Add one in Settings first.</p>;
  const project = projects.find(({ name }) => name === (given ?? (draft.project || likely.name)));

  return (
    <div className="space-y-3">
      {given === undefined && (
        <Field label="Project">
          <Select
            value={project?.name ?? ""}
            onChange={(event) => setDraft({ project: event.target.value, text: draft.text })}
          >
            {!project && <option value="">Choose a project</option>}
            {projects.map(({ name, files }) => (
              <option key={name} value={name}>
                {files.length > 0 ? `${name} (${listOf(files, 3)})` : name}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {project ? (
        <ProjectImport
          key={project.name}
          project={project.name}
          files={project.files}
          draft={draft}
          onChange={(next) => setDraft({ ...next, project: project.name })}
          onDiscard={discard}
          first={first}
          onImported={onImported}
        />
      ) : (
        <p className="wrap-anywhere text-soft">{given ?? draft.project} is no longer a project.</p>
      )}
    </div>
  );
}

interface ProjectProps extends Props {
  project: string;
  files: string[];
  draft: ImportDraft;
  onChange: (draft: Omit<ImportDraft, "project">) => void;
  onDiscard: () => void;
}

function ProjectImport({ project, files, draft, onChange, onDiscard, first, onImported }: ProjectProps) {
  const { text, ticks } = draft;
  const preview = useAction<typeof PREVIEW>("/api/inbox/import/preview", { inline: true });
  const commit = useAction<typeof POST>("/api/inbox/import", {
    onSuccess: ({ tally }) => {
      const updated = tally.updated > 0 ? ` and updated ${tally.updated}` : "";
      toast(`Added ${countOf(tally.added, "order")}${updated} in ${project}. Nothing was approved.`);
      preview.reset();
      onImported?.();
    },
  });
  const show = (source: ImportInput["source"] | null) => {
    if (source) preview.mutate({ project, source });
    else preview.reset();
  };
  const showFirst = useEffectEvent(() => {
    const file = first ?? files.find((name) => name === ticks?.file);
    if (file) show({ file });
    else if (ticks?.pasted) show({ text });
  });
  useEffect(() => void showFirst(), []);

  const { data: shown, variables: input } = preview;
  const flipped = new Set(ticks?.seen === shown?.fingerprint ? ticks?.flipped : []);
  const choices = shown?.rows.filter(isChange) ?? [];
  const leave = choices.map(({ at }) => at).filter((at) => flipped.has(at) !== shown?.unticked.includes(at));
  const take = shown?.passedOver.map(({ at }) => at).filter((at) => flipped.has(at)) ?? [];
  const changes = shown ? shown.tally.added + shown.tally.updated - leave.length + take.length : 0;
  const flip = (places: number[]) => {
    if (!shown || !input) return;
    const now = [...new Set([...flipped, ...places])].filter((at) => flipped.has(at) !== places.includes(at));
    const of = "file" in input.source ? { file: input.source.file } : { pasted: input.source.name === undefined };
    onChange({ text, ticks: { seen: shown.fingerprint, flipped: now, ...of } });
  };

  return (
    <>
      <ImportSource
        files={files}
        pasted={text}
        onType={(typed) => onChange({ text: typed })}
        onDiscard={onDiscard}
        onChoose={show}
      />
      {preview.isPending && <Loading what="Reading the list" />}
      {preview.error && <ErrorState message={preview.error.message} />}
      {shown && input && (
        <>
          <ImportRows preview={shown} leave={leave} take={take} onFlip={flip} />
          <div className="flex flex-wrap items-center justify-between gap-3">
            <p className="text-soft text-xs">An import approves nothing, and leaves your file as it is.</p>
            <Button
              variant="primary"
              disabled={changes === 0 || commit.isPending}
              onClick={() =>
                commit.mutate({ ...input, seen: shown.fingerprint, leave, take }, { onError: () => show(input.source) })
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
