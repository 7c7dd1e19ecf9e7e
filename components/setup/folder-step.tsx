import { Folder } from "lucide-react";
import { useRouter } from "next/navigation";
import type { POST } from "@/app/api/setup/folder/route";
import { useAction } from "@/components/data/use-action";
import { useDraft } from "@/components/data/use-draft";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { ErrorState } from "@/components/ui/states";
import { countOf } from "@/lib/text";
import { draftKey } from "@/lib/types";
import type { SetupView } from "@/lib/views";
import { stepLink } from "./steps";

export function FolderStep({ folders }: { folders: SetupView["folders"] }) {
  const router = useRouter();
  const [typed, setTyped] = useDraft(draftKey.setupFolder, "");
  const add = useAction<typeof POST>("/api/setup/folder", {
    inline: true,
    onSuccess: () => {
      setTyped("");
      router.push(stepLink("repos"));
    },
  });
  return (
    <Card className="space-y-4 p-4 md:p-5">
      <p className="leading-relaxed">
        Choose the folder that holds your git repos. Chief only reads them until you give an order.
      </p>
      {folders.length > 0 && (
        <div className="flex flex-wrap gap-2">
          {folders.map(({ folder, repos }) => (
            <Button key={folder} disabled={add.isPending} onClick={() => add.mutate({ folder })}>
              <Folder size={15} className="text-soft" />
              <span className="font-mono">{folder}</span> <span className="text-soft">{countOf(repos, "repo")}</span>
            </Button>
          ))}
        </div>
      )}
      <form
        className="flex items-end gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          add.mutate({ folder: typed });
        }}
      >
        <Field label={folders.length ? "Or another folder" : "Folder"} className="min-w-0 flex-1">
          <Input
            required
            className="font-mono"
            placeholder="~/code"
            autoCapitalize="off"
            spellCheck={false}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </Field>
        <Button type="submit" variant="primary" disabled={add.isPending}>
          {add.isPending ? "Looking…" : "Find repos"}
        </Button>
      </form>
      {add.error && <ErrorState message={add.error.message} />}
    </Card>
  );
}
