"use client";

import { Button } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";
import { ErrorState } from "@/components/ui/states";

export default function PageFailed() {
  return (
    <Page>
      <PageHeader title="This page failed" />
      <ErrorState
        message="Your orders and their work are safe, and the dispatcher does not depend on this page. If it fails again, `chief doctor` checks the set-up, and the output of `chief start` may name the cause."
        action={
          <Button size="small" onClick={() => location.reload()}>
            Try again
          </Button>
        }
      />
    </Page>
  );
}
