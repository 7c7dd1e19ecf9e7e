import { guardRequest } from "@/lib/http/access";
import { webChief } from "@/lib/http/chief";
import { versionStream } from "@/lib/http/version-stream";

export function GET(request: Request): Response {
  return (
    guardRequest(request) ??
    new Response(versionStream(webChief()), { headers: { "content-type": "text/event-stream" } })
  );
}
