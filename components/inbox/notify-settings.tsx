"use client";

import { Plus } from "lucide-react";
import type { GET, POST } from "@/app/api/inbox/channels/route";
import type { POST as TEST } from "@/app/api/inbox/channels/test/route";
import type { POST as CHECK } from "@/app/api/inbox/check-mail/route";
import { post } from "@/components/data/client";
import { updateCachedView, useAction } from "@/components/data/use-action";
import { useDraft } from "@/components/data/use-draft";
import { useView } from "@/components/data/use-view";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { ErrorState, Loading } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import type { ChannelSettings } from "@/lib/notify";
import { draftKey } from "@/lib/types";
import { AccountCard } from "./account-card";
import { AccountFields } from "./account-fields";

const PATH = "/api/inbox/channels";
const NAMES: Record<string, string> = { ntfy: "ntfy", email: "E-mail", webhook: "Webhook", desktop: "Desktop" };

/** Channels, the gap, quiet hours and the mail folder. It loads and saves by itself. */
export function NotifySettings() {
  const { data, error } = useView<typeof GET>(PATH);
  if (data) return <NotifyForm saved={data} />;
  return error ? <ErrorState message={error.message} /> : <Loading what="Loading the channels" />;
}

function NotifyForm({ saved }: { saved: ChannelSettings }) {
  const [draft, setDraft, discard] = useDraft(draftKey.channels, null);
  const settings = draft?.wanted ?? saved;
  const { channels, mail } = settings;
  const change = (patch: Partial<ChannelSettings>) =>
    setDraft({ seen: draft?.seen ?? saved, wanted: { ...settings, ...patch } });
  const save = useAction<typeof POST>(PATH, {
    optimistic: ({ wanted }, cache) => updateCachedView(cache, [PATH], () => wanted),
    onSuccess: () => {
      setDraft(null);
      toast("Saved.");
    },
    inline: true,
  });
  const saveFirst = async () => {
    if (draft)
      await save.mutateAsync(draft).catch(() => Promise.reject(new Error("The settings were not saved; see below.")));
  };
  const sendTest = async (index: number) => {
    await saveFirst();
    const { channel, problem, advice } = await post<typeof TEST>(`${PATH}/test`, { index });
    if (problem) throw new Error(`The test did not reach ${channel}. ${problem}`);
    return `Sent through ${channel}. ${advice ?? "Check that it arrived."}`;
  };
  const checkMail = async () => {
    await saveFirst();
    const { problem } = await post<typeof CHECK>("/api/inbox/check-mail", {});
    if (problem) throw new Error(problem);
    return "The folder was read. Its mail is in the Inbox.";
  };

  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        if (draft) save.mutate(draft);
      }}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Gap between messages" hint="Later questions wait this long, and then go out as one.">
          <Input placeholder="30m" value={settings.gap} onChange={(event) => change({ gap: event.target.value })} />
        </Field>
        <Field label="Quiet hours" hint="Only messages about broken production are sent then. Write “never” for none.">
          <Input
            placeholder="22:00-07:00"
            value={settings.quiet}
            onChange={(event) => change({ quiet: event.target.value })}
          />
        </Field>
      </div>
      {channels.length === 0 && <p className="text-soft">There is no channel, so questions show only on Today.</p>}
      {channels.map((channel, at) => (
        <AccountCard
          // With the count in the key, no card inherits a removed one's test result.
          key={`${at} of ${channels.length}`}
          name={NAMES[String(channel.type)] ?? "Unknown type"}
          tryLabel={draft ? "Save and send a test" : "Send a test"}
          onTry={() => sendTest(at)}
          onRemove={() => change({ channels: channels.toSpliced(at, 1) })}
        >
          <AccountFields
            kind={String(channel.type)}
            account={channel}
            onChange={(edited) => change({ channels: channels.with(at, edited) })}
          />
        </AccountCard>
      ))}
      {mail && (
        <AccountCard
          name="Mail folder for the Inbox"
          tryLabel={draft ? "Save and read it" : "Read it now"}
          onTry={checkMail}
          onRemove={() => change({ mail: null })}
        >
          <AccountFields kind="mail" account={mail} onChange={(edited) => change({ mail: edited })} />
        </AccountCard>
      )}
      <div className="flex flex-wrap gap-1.5">
        {Object.entries(NAMES)
          .filter(([type]) => type !== "desktop" || !channels.some((channel) => channel.type === type))
          .map(([type, name]) => (
            <Button
              key={type}
              size="small"
              aria-label={`Add ${name}`}
              onClick={() => change({ channels: [...channels, { type }] })}
            >
              <Plus size={13} /> {name}
            </Button>
          ))}
        {!mail && (
          <Button size="small" aria-label="Add Mail folder for the Inbox" onClick={() => change({ mail: {} })}>
            <Plus size={13} /> Mail folder for the Inbox
          </Button>
        )}
      </div>
      {draft && save.error && <ErrorState message={save.error.message} />}
      {draft && (
        <div className="flex gap-2">
          <Button type="submit" variant="primary" disabled={save.isPending}>
            Save
          </Button>
          <Button
            onClick={() => {
              discard();
              save.reset();
            }}
          >
            Discard changes
          </Button>
        </div>
      )}
    </form>
  );
}
