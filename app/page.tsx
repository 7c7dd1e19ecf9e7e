import { Today } from "@/components/today/today";
import { webChief } from "@/lib/http";
import { readToday, snapshot } from "@/lib/views";

export default function TodayPage() {
  return <Today first={snapshot(webChief(), readToday)} />;
}
