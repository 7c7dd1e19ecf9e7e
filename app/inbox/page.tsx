import { InboxScreen } from "@/components/inbox/inbox-screen";
import { webChief } from "@/lib/http";
import { readInbox, snapshot } from "@/lib/views";

export const metadata = { title: "Inbox" };

export default function InboxPage() {
  return <InboxScreen first={snapshot(webChief(), readInbox)} />;
}
