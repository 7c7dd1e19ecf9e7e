import { once } from "node:events";
import { createServer, type Server } from "node:net";
import { ChiefError, errorCode, messageOf } from "@/lib/errors";

export const HOST = "127.0.0.1";

/** Takes the dashboard's port. Its connections are left unread, for the web process. */
export async function listenOn(port: number): Promise<Server> {
  const server = createServer({ pauseOnConnect: true, noDelay: true }).listen(port, HOST);
  await once(server, "listening").catch((error) => {
    throw new ChiefError("refused", explain(error, port));
  });
  return server;
}

function explain(error: unknown, port: number): string {
  const choose = 'choose another with "chief start --port N" or "port:" in config.yaml.';
  if (errorCode(error) === "EADDRINUSE")
    return `Port ${port} is already in use by another program. Stop that program, or ${choose}`;
  if (errorCode(error) === "EACCES") return `You may not listen on port ${port}, so ${choose}`;
  return `The dashboard could not start. ${messageOf(error)}`;
}
