import { guardRequest, versionStream, webChief } from "@/lib/http";

export function GET(request: Request): Response {
  return (
    guardRequest(request) ??
    new Response(versionStream(webChief()), { headers: { "content-type": "text/event-stream" } })
  );
}
