import { ReleaseScreen } from "@/components/release/release-screen";
import { readRelease } from "@/lib/views";
import { snapshotById } from "../../by-id";

export const metadata = { title: "Release" };

export default async function ReleasePage({ params }: { params: Promise<{ release: string }> }) {
  const { release } = await params;
  return <ReleaseScreen key={release} first={await snapshotById(release, readRelease)} />;
}
