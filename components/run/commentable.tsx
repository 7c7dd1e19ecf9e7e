import { MessageSquarePlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { clip } from "@/lib/text";
import { type Commenting, commentKey } from "./comments";
import { LineComments } from "./line-comments";

const LONGEST_QUOTE = 200;

/** A comment on a design is a line comment, whose file is the part and whose line is the item's number. */
export function placeOf(part: string, index: number, text: string) {
  return { file: part, line: index + 1, removed: false, code: clip(text.replace(/\s+/g, " "), LONGEST_QUOTE) };
}

interface Props {
  place: ReturnType<typeof placeOf>;
  /** Without it, the item is only read. */
  commenting?: Commenting;
  children: ReactNode;
}

export function Commentable({ place, commenting, children }: Props) {
  const [opened, setOpened] = useState(false);
  if (!commenting) return children;
  const unsent = commenting.comments.filter((each) => commentKey(each) === commentKey(place));
  return (
    <div className="space-y-1">
      <div className="flex items-start gap-1">
        <div className="min-w-0 flex-1">{children}</div>
        {unsent.length === 0 && (
          <Button
            variant="ghost"
            size="small"
            aria-label={`Comment on ${place.file} ${place.line}`}
            onClick={() => {
              setOpened(true);
              commenting.write(place, "");
            }}
          >
            <MessageSquarePlus size={14} />
          </Button>
        )}
      </div>
      <LineComments earlier={[]} unsent={unsent} commenting={commenting} under={place.line} focus={opened} />
    </div>
  );
}
