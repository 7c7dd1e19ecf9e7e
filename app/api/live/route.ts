import { guardRequest, versionStream, webChief } from "@/lib/http";

// Without the second, nginx holds events back.
const headers = { "content-type": "text/event-stream", "x-accel-buffering": "no" };

export function GET(request: Request): Response {
  const isSignedIn = () => guardRequest(request) === null;
  return guardRequest(request) ?? new Response(versionStream(webChief(), isSignedIn), { headers });
}
