import type { POST } from "@/app/api/inbox/set-aside/route";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Inline } from "@/components/ui/inline";
import { Section } from "@/components/ui/page";
import { toast, toastError } from "@/components/ui/toast";
import type { Inbox } from "@/lib/views";
import { InboxRow, InboxRows } from "./rows";

export function SetAsideFiles({ files }: { files: Inbox["setAside"] }) {
  const settle = useAction<typeof POST>("/api/inbox/set-aside", {
    onSuccess: ({ reason }, { action }) => {
      if (reason) toastError(`It is still set aside. ${reason}`);
      else toast(action === "retry" ? "The file was read again." : "Dismissed. The file stays where it is.");
    },
  });
  return (
    <Section title={`Mailbox files that were set aside · ${files.length}`}>
      <InboxRows>
        {files.map(({ file, path, reason }) => (
          <InboxRow
            key={file}
            actions={
              <>
                <Button
                  size="small"
                  disabled={settle.isPending}
                  onClick={() => settle.mutate({ file, action: "retry" })}
                >
                  Try again
                </Button>
                <Button size="small" variant="ghost" onClick={() => settle.mutate({ file, action: "dismiss" })}>
                  Dismiss
                </Button>
              </>
            }
          >
            <p>
              <Inline>{reason}</Inline>
            </p>
            <p className="font-mono text-soft text-xs">{path}</p>
          </InboxRow>
        ))}
      </InboxRows>
    </Section>
  );
}
