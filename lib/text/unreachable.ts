/** How git, ssh, curl, Node, Python, Go and Rust say that the other end was not there. */
const NO_CONNECTION = new RegExp(
  [
    "\\b(ECONNREFUSED|ECONNRESET|ETIMEDOUT|ESOCKETTIMEDOUT|ERR_SOCKET_TIMEOUT|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ENETDOWN|EHOSTUNREACH)\\b",
    "(could not|couldn't|failed to|unable to) (resolve (host|proxy)|look ?up)",
    "failure in name resolution|name or service not known|nodename nor servname|no such host|dns error",
    "(could not|couldn't|cannot|failed to|unable to) connect",
    "connection ?(was )?(refused|reset|closed|aborted|timed out|failed|error)",
    "network is (unreachable|down)|no route to host|socket hang up|socket connection was closed",
    "(operation|read|request) timed out|(i/o|handshake) timeout|operation too slow|timeout was reached",
    "server .* not responding|empty reply from server|recv failure|transfer closed with",
    "SSL_ERROR_SYSCALL|TLS connection was non-properly terminated",
    // The sandbox's proxy, for a host that it cannot reach.
    "bad gateway|(tunnel|proxy|error).{0,40}\\b502\\b",
  ].join("|"),
  "i",
);

/** That it was there, and broken. A web app's own tests fail in these words too. */
const BROKEN_SERVER = new RegExp(
  [
    "(HTTP[/\\d.]*|status( code)?:?|error:?|code) E?(408|429|50[0234]|52\\d)\\b",
    "internal server error|service (temporarily )?unavailable|gateway time-?out|too many requests",
  ].join("|"),
  "i",
);

/** The line in which a program says that it could not reach a server, as opposed to being refused by it. */
export function unreachableLine(output: string): string | undefined {
  return output.split("\n").find((line) => NO_CONNECTION.test(line) || BROKEN_SERVER.test(line));
}

export function saysNoConnection(output: string): boolean {
  return NO_CONNECTION.test(output);
}
