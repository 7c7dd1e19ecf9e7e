import { FileText, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { ErrorState } from "@/components/ui/states";
import { MAX_BODY_BYTES, MAX_BODY_MB } from "@/lib/display";
import { messageOf } from "@/lib/errors";
import type { ImportInput } from "@/lib/intake";
import { countOf, decodeText } from "@/lib/text";

const FIRST_FILES = 6;

interface Props {
  files: string[];
  pasted: string;
  onType: (text: string) => void;
  onDiscard: () => void;
  /** Null: what was previewed no longer is what the owner has in front of them. */
  onChoose: (source: ImportInput["source"] | null) => void;
}

export function ImportSource({ files, pasted, onType, onDiscard, onChoose }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const [all, setAll] = useState(false);
  const [opened, setOpened] = useState(false);
  const showsText = opened || pasted !== "";
  const [problem, setProblem] = useState<string | null>(null);
  const choose = (source: ImportInput["source"] | null) => {
    setProblem(null);
    setOpened(false);
    onChoose(source);
  };
  const type = (text: string) => {
    choose(null);
    setOpened(true);
    onType(text);
  };
  const discard = () => {
    choose(null);
    onDiscard();
  };
  const upload = async (file: File) => {
    choose(null);
    if (file.size > MAX_BODY_BYTES) return setProblem(`${file.name} is over the limit of ${MAX_BODY_MB} MB. Split it.`);
    try {
      choose({ name: file.name, text: decodeText(new Uint8Array(await file.arrayBuffer()), file.name) });
    } catch (error) {
      setProblem(messageOf(error));
    }
  };

  return (
    <>
      <div className="flex flex-wrap gap-2">
        {(all ? files : files.slice(0, FIRST_FILES)).map((file) => (
          <Button key={file} className="max-w-full" onClick={() => choose({ file })}>
            <FileText size={15} className="shrink-0" /> <span className="truncate">Preview {file}</span>
          </Button>
        ))}
        {!all && files.length > FIRST_FILES && (
          <Button onClick={() => setAll(true)}>{countOf(files.length - FIRST_FILES, "more file")}</Button>
        )}
        <Button onClick={() => picker.current?.click()}>
          <Upload size={15} /> Choose a file
        </Button>
        {!showsText && <Button onClick={() => type("")}>Paste a list</Button>}
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            const file = target.files?.[0];
            if (file) void upload(file);
            // Or choosing the same file again, after fixing it, would do nothing.
            target.value = "";
          }}
        />
      </div>
      {showsText && (
        <div className="space-y-2">
          <Field label="A to-do list, or ORDER blocks">
            <Textarea autoFocus={opened} rows={6} value={pasted} onChange={(event) => type(event.target.value)} />
          </Field>
          <div className="flex gap-2">
            <Button disabled={!pasted.trim()} onClick={() => choose({ text: pasted })}>
              Preview this text
            </Button>
            <Button variant="ghost" onClick={discard}>
              Discard this text
            </Button>
          </div>
        </div>
      )}
      {problem && <ErrorState message={problem} />}
    </>
  );
}
