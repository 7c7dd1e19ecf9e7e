import { ButtonLink } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";

export default function NotFound() {
  return (
    <Page>
      <PageHeader title="Not found" />
      <EmptyState title="There is nothing at this address." action={<ButtonLink href="/">Go to Today</ButtonLink>} />
    </Page>
  );
}
