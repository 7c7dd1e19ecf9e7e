import Link from "next/link";
import { useState } from "react";
import type { POST as Code } from "@/app/api/devices/code/route";
import type { POST as Revoke } from "@/app/api/devices/revoke/route";
import type { GET } from "@/app/api/devices/route";
import { useAction } from "@/components/data/use-action";
import { useView } from "@/components/data/use-view";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Section } from "@/components/ui/page";
import { ErrorState, Loading } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";

export function Devices() {
  const { data, error, refetch } = useView<typeof GET>("/api/devices");
  const [shown, show] = useState<NonNullable<typeof Code.types>["result"]>();
  // The list comes first, as a code that it does not know counts as ended.
  const code = useAction<typeof Code>("/api/devices/code", { onSuccess: (made) => refetch().then(() => show(made)) });
  const [leaving, setLeaving] = useState<number>();
  const revoke = useAction<typeof Revoke>("/api/devices/revoke", {
    onSuccess: ({ name }) => toast(`Revoked: ${name}. It is signed out.`),
  });
  if (!data) return error ? <ErrorState message={error.message} /> : <Loading />;

  const open = shown && data.openCodes.includes(shown.expiresAt) ? shown : undefined;
  return (
    <div className="space-y-6">
      <Section title="Pair a phone">
        <Card className="flex flex-wrap items-center gap-x-6 gap-y-3 p-4 md:p-5">
          {!data.publicUrl ? (
            <p>
              No device gets in without a public address. Set one under{" "}
              <Link href="/settings" prefetch={false} className="link">
                General
              </Link>
              .
            </p>
          ) : open ? (
            <>
              <img src={open.image} alt="QR code that pairs a device" className="size-52 rounded-lg" />
              <div className="min-w-56 flex-1 space-y-2 leading-relaxed">
                <p>Scan it with the phone's camera. It works once, until {open.until}.</p>
                <p className="text-soft">
                  On an iPhone's home screen Chief has a sign-in of its own. Open it there and enter:
                </p>
                <p className="flex items-center gap-3">
                  <code className="select-all font-mono text-lg">{open.code}</code>
                  <Button
                    size="small"
                    onClick={() => navigator.clipboard.writeText(open.code).then(() => toast("Copied."))}
                  >
                    Copy
                  </Button>
                </p>
              </div>
            </>
          ) : (
            <>
              <p className="wrap-anywhere min-w-56 flex-1 leading-relaxed">
                {shown && "That code is used or has expired. "}A paired device opens Chief at {data.publicUrl}, and can
                do all that you can here.
              </p>
              <Button variant="primary" disabled={code.isPending} onClick={() => code.mutate({})}>
                Show a pairing code
              </Button>
            </>
          )}
        </Card>
      </Section>
      {data.devices.length > 0 && (
        <Section title="Paired devices">
          <ul aria-label="Paired devices">
            {data.devices.map(({ id, name, paired, seen }) => (
              <li key={id} className="flex items-center gap-2 border-b py-2.5">
                <p className="min-w-0 flex-1">
                  {name}
                  <span className="block text-soft text-xs">
                    Paired {paired} · last seen {seen}
                  </span>
                </p>
                {/* "Keep" takes the first button's place, so a double click revokes nothing. */}
                {leaving === id && (
                  <Button variant="danger" disabled={revoke.isPending} onClick={() => revoke.mutate({ id })}>
                    Revoke it
                  </Button>
                )}
                <Button className="w-24" onClick={() => setLeaving(leaving === id ? undefined : id)}>
                  {leaving === id ? "Keep" : "Revoke…"}
                </Button>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </div>
  );
}
