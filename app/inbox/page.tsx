import { InboxScreen } from "@/components/inbox/inbox-screen";
import { webChief } from "@/lib/http/chief";
import { readInbox } from "@/lib/intake/inbox";
import { snapshot } from "@/lib/views/version";

export const metadata = { title: "Inbox" };

export default function InboxPage() {
  return <InboxScreen first={snapshot(webChief(), readInbox)} />;
}
