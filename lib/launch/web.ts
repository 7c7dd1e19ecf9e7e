import type { ChildProcess } from "node:child_process";
import { ChiefError } from "@/lib/errors";

/** The one message that the web process sends to the launcher. */
export type WebReport = { kind: "listening"; port: number } | { kind: "failed"; code?: string; message: string };

/** The port on which a freshly started web process answers. */
export function listeningPort(web: ChildProcess, wanted: number): Promise<number> {
  return new Promise((resolve, reject) => {
    web.once("message", (report: WebReport) => {
      if (report.kind === "listening") resolve(report.port);
      else reject(new ChiefError("refused", explain(report.code, report.message, wanted)));
    });
    web.once("error", reject);
    web.once("disconnect", () => {
      reject(
        new ChiefError(
          "refused",
          "The dashboard stopped while starting; any output of it is above. Your data is safe.",
        ),
      );
    });
  });
}

function explain(code: string | undefined, message: string, port: number): string {
  const choose = 'choose another with "chief start --port N" or "port:" in config.yaml.';
  if (code === "EADDRINUSE")
    return `Port ${port} is already in use by another program. Stop that program, or ${choose}`;
  if (code === "EACCES") return `You may not listen on port ${port}, so ${choose}`;
  return `The dashboard could not start. ${message}`;
}
