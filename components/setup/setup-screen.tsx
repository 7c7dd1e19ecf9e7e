"use client";

import type { GET } from "@/app/api/setup/route";
import { useView } from "@/components/data/use-view";
import { ButtonLink } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";
import { EmptyState, ErrorState } from "@/components/ui/states";
import type { SetupView, Snapshot } from "@/lib/views";
import { FolderStep } from "./folder-step";
import { LearnStep } from "./learn-step";
import { OrderStep } from "./order-step";
import { RehearseStep } from "./rehearse-step";
import { ReposStep } from "./repos-step";
import { StepList } from "./step-list";
import { STEPS, type StepKey } from "./steps";
import { TodoOffer } from "./todo-offer";
import { TryDemo } from "./try-demo";

export function SetupScreen({ first, step, order }: { first: Snapshot<SetupView>; step: StepKey; order?: string }) {
  const { data: setup, error } = useView<typeof GET>("/api/setup", { first, input: { order } });
  const open = setup.projects.length > 0;
  const current = open ? step : "folder";
  return (
    <Page>
      <div className="max-w-3xl md:pt-8">
        <PageHeader title={STEPS[current].title} />
        <StepList current={current} open={open} />
        {error && <ErrorState message={error.message} className="mb-4" />}
        {setup.configProblem ? (
          <EmptyState
            title="The config is broken."
            action={<ButtonLink href="/settings">Fix it in Settings</ButtonLink>}
          >
            The set-up writes to this file, and continues once it is fixed.
          </EmptyState>
        ) : (
          <Step step={current} setup={setup} />
        )}
      </div>
    </Page>
  );
}

function Step({ step, setup }: { step: StepKey; setup: SetupView }) {
  switch (step) {
    case "folder":
      return (
        <>
          <FolderStep folders={setup.folders} />
          <TryDemo />
        </>
      );
    case "repos":
      return <ReposStep projects={setup.projects} />;
    case "rehearse":
      return <RehearseStep projects={setup.projects} />;
    case "learn":
      return <LearnStep limits={setup.limits} />;
    case "order":
      return (
        <>
          <OrderStep setup={setup} />
          {!setup.order && <TodoOffer projects={setup.projects} />}
        </>
      );
  }
}
