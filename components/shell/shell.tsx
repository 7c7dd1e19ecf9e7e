"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import Link from "next/link";
import { type ReactNode, useEffect, useState } from "react";
import type { GET } from "@/app/api/shell/route";
import { PendingActions } from "@/components/actions/pending-actions";
import { connectLive } from "@/components/data/live";
import { DraftsProvider, useDraftStore } from "@/components/data/use-draft";
import { useView } from "@/components/data/use-view";
import { Dialog } from "@/components/ui/dialog";
import { Kbd } from "@/components/ui/kbd";
import { Marker } from "@/components/ui/marker";
import { Loading, NotLoaded } from "@/components/ui/states";
import { Toasts } from "@/components/ui/toast";
import type { DraftChanges } from "@/lib/types";
import type { ShellView, Snapshot } from "@/lib/views";
import { Banners } from "./banners";
import { useCommands } from "./commands";
import { DispatcherStatus } from "./dispatcher";
import { Help } from "./help";
import { listenForKeys } from "./keys";
import { Nav } from "./nav";
import { useOfflineLinks } from "./offline-links";
import { ignoreSlips } from "./slips";

interface Props {
  first: Snapshot<ShellView>;
  drafts: DraftChanges;
  storageName: string;
  outboxKey: string;
  children: ReactNode;
}

function makeCache(): QueryClient {
  // Chief is on this machine, so it answers without a network. The live version says when data is stale.
  const local = { networkMode: "always", retry: false } as const;
  return new QueryClient({
    defaultOptions: { queries: { ...local, staleTime: Number.POSITIVE_INFINITY, gcTime: 0 }, mutations: local },
  });
}

export function Shell({ drafts, storageName, outboxKey, ...props }: Props) {
  const [cache] = useState(makeCache);
  useEffect(connectLive, []);
  useEffect(listenForKeys, []);
  useOfflineLinks();

  return (
    <QueryClientProvider client={cache}>
      {/* First, so that it is there for a toast that the page opens with. */}
      <Toasts />
      <DraftsProvider first={drafts} storageName={storageName} outboxKey={outboxKey}>
        <Frame {...props} />
      </DraftsProvider>
    </QueryClientProvider>
  );
}

function Frame({ first, children }: Pick<Props, "first" | "children">) {
  const drafts = useDraftStore();
  useEffect(() => ignoreSlips(drafts), [drafts]);
  const { data: shell } = useView<typeof GET>("/api/shell", { first });
  const [open, setOpen] = useState<"palette" | "help" | null>(null);
  const close = () => setOpen(null);
  // The palette's library loads after the page, so that it does not delay the first key.
  const [palette, setPalette] = useState<typeof import("./palette")>();
  useEffect(() => void import("./palette").then(setPalette, () => setPalette({ Palette: NotLoaded })), []);
  useEffect(() => void document.body.toggleAttribute("data-ready", Boolean(palette)), [palette]);
  useCommands("Chief", [
    { title: "All commands", keys: ["mod+k"], run: () => setOpen("palette"), keysOnly: true },
    { title: "Show the keys", keys: ["?"], run: () => setOpen("help") },
  ]);
  return (
    <div className="flex h-dvh pr-[env(safe-area-inset-right)] pl-[env(safe-area-inset-left)] max-md:flex-col max-md:pb-(--tab-bar)">
      <a href="#page" className="sr-only focus:not-sr-only focus:fixed focus:z-50 focus:bg-card focus:p-3">
        Skip to the page
      </a>
      <aside className="flex shrink-0 max-md:flex-wrap max-md:items-center max-md:border-b max-md:px-4 max-md:py-1 md:w-[196px] md:flex-col md:border-r md:px-3.5 md:py-4">
        <Link href="/" prefetch={false} className="font-medium font-serif text-[26px] leading-8 md:mb-4 md:px-2.5">
          Chief
        </Link>
        <Nav counts={shell.counts} />
        {shell.demo && (
          <p
            role="note"
            className="px-2.5 text-soft text-xs leading-[18px] max-md:order-last max-md:w-full max-md:px-1.5 md:mt-6"
          >
            <span className="mr-2 font-medium md:mb-1 md:block">
              <Marker color="yellow">This is a demo.</Marker>
            </span>
            <span className="max-md:hidden">The projects are made up and the agent is a script. </span>Nothing of yours
            is touched.
          </p>
        )}
        <DispatcherStatus shell={shell} />
        <button
          type="button"
          onClick={() => setOpen("help")}
          className="mt-3 flex items-center gap-1.5 px-2.5 py-1 text-soft text-xs hover:text-ink max-md:hidden"
        >
          <Kbd hint>?</Kbd> Keys
        </button>
      </aside>
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">
        <Banners shell={shell} />
        <main id="page" className="relative min-h-0 flex-1 overflow-y-auto">
          {children}
        </main>
      </div>
      <PendingActions shell={shell} />
      {open === "palette" && (
        <Dialog title="Commands" onClose={close} bare>
          {palette ? <palette.Palette onClose={close} /> : <Loading className="p-4" />}
        </Dialog>
      )}
      {open === "help" && <Help onClose={close} />}
    </div>
  );
}
