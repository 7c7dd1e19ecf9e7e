"use client";

import { Button, ButtonLink } from "@/components/ui/button";
import { Inline } from "@/components/ui/inline";
import { Page } from "@/components/ui/page";
import { EmptyState, ErrorState, Loading } from "@/components/ui/states";
import { NO_FILTER, writeFilter } from "@/lib/display";
import type { QueueView, Snapshot } from "@/lib/views";
import { Dialogs } from "./dialogs";
import { List } from "./list";
import { NewOrder } from "./new-order";
import { Toolbar } from "./toolbar";
import { type Desk, useDesk } from "./use-desk";
import { useQueueCommands } from "./use-queue-commands";

export function Queue({ first }: { first: Snapshot<QueueView> }) {
  const desk = useDesk(first);
  useQueueCommands(desk);
  const { error } = desk;
  return (
    <Page className="flex h-full min-h-96 flex-col !pb-0 max-md:pt-3">
      <Toolbar desk={desk} />
      {error && (error.code !== "offline" || !desk.queue.complete) && (
        <ErrorState
          className="mb-3"
          message={`The queue could not be read, so this list may be incomplete or old. ${error.message}`}
        />
      )}
      {desk.creating && <NewOrder desk={desk} />}
      {desk.sheet.rows.length ? <List desk={desk} /> : !desk.creating && <Nothing desk={desk} />}
      <Dialogs desk={desk} />
    </Page>
  );
}

function Nothing({ desk }: { desk: Desk }) {
  if (!desk.queue.complete) return <Loading what="Loading the queue" />;
  if (writeFilter(desk.filter)) {
    return (
      <EmptyState
        title="No order matches."
        action={<Button onClick={() => desk.setFilter(NO_FILTER)}>Show the whole queue</Button>}
      />
    );
  }
  if (desk.queue.projects.length === 0) {
    return (
      <EmptyState title="No projects yet." action={<ButtonLink href="/">Choose a folder</ButtonLink>}>
        Every order belongs to a git repo, so Chief needs to know where yours are.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      title="The queue is empty."
      action={
        <Button shortcut="n" onClick={() => desk.setCreating(true)}>
          Write an order
        </Button>
      }
    >
      <Inline>
        Write an order, turn a next step into one on Projects, or read a to-do list with `chief import FILE --project
        NAME`.
      </Inline>
    </EmptyState>
  );
}
