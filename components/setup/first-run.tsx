"use client";

import type { GET } from "@/app/api/setup/route";
import { useView } from "@/components/data/use-view";
import { Marker } from "@/components/ui/marker";
import { Page } from "@/components/ui/page";
import { FolderStep } from "./folder-step";
import { StepList } from "./step-list";
import { TryDemo } from "./try-demo";

/** A whole page, for a home without projects. Once a folder is chosen, the set-up goes on at /settings/start. */
export function FirstRun() {
  const { data } = useView<typeof GET>("/api/setup");
  return (
    <Page>
      <div className="max-w-3xl md:pt-8">
        <h1 className="font-serif text-[30px] leading-[1.3] tracking-[-0.01em] md:text-[40px]">
          <span className="block">
            <Marker color="green">You approve in the evening.</Marker>
          </span>{" "}
          Chief works through the night.
        </h1>
        <p className="mt-3 mb-7 max-w-xl text-[15px] text-soft leading-relaxed">
          Your coding agent builds each order, your own check and a second agent judge it, and in the morning you hear
          only about what needs you. Five short steps lead to the first one.
        </p>
        <StepList current="folder" open={false} />
        <FolderStep folders={data?.folders ?? []} />
        <TryDemo />
      </div>
    </Page>
  );
}
