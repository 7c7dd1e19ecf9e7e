import { Today } from "@/components/today/today";
import { webChief } from "@/lib/http/chief";
import { readToday } from "@/lib/views/today";
import { snapshot } from "@/lib/views/version";

export default function TodayPage() {
  return <Today first={snapshot(webChief(), readToday)} />;
}
