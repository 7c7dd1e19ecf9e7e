import { TriangleAlert, Unplug } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useLive } from "@/components/data/live";
import { cx } from "@/components/ui/cx";
import { Inline } from "@/components/ui/inline";
import type { ShellView } from "@/lib/views";

/** What is wrong with Chief itself, above everything that a page says. */
export function Banners({ shell }: { shell: ShellView }) {
  const connected = useLive((live) => live.connected);
  return (
    <div className="shrink-0">
      {!connected && (
        <Banner tone="bg-yellow-wash" icon={<Unplug size={15} className="text-yellow" />}>
          <Inline>
            Disconnected: this page may be out of date. It reconnects by itself once `chief start` is running.
          </Inline>
        </Banner>
      )}
      {shell.alarms.map(({ kind, text }) => (
        <Banner key={text} tone="bg-pink-wash" icon={<TriangleAlert size={15} className="text-pink" />}>
          <Inline>{text}</Inline>{" "}
          {kind === "config" && (
            <Link href="/settings" prefetch={false} className="font-medium underline underline-offset-2">
              Fix it in Settings
            </Link>
          )}
        </Banner>
      ))}
    </div>
  );
}

function Banner(props: { tone: string; icon: ReactNode; children: ReactNode }) {
  return (
    <div role="alert" className={cx("flex gap-2.5 border-b px-4 py-1.5 text-[13px] md:px-10", props.tone)}>
      <span className="mt-0.5 shrink-0">{props.icon}</span>
      <p className="wrap-anywhere min-w-0 whitespace-pre-wrap">{props.children}</p>
    </div>
  );
}
