import { openHome } from "@/lib/home";
import { installService, type ServiceStatus, serviceStatus, uninstallService } from "@/lib/service";

export async function serviceCommand(action: "install" | "uninstall" | "status", json: boolean): Promise<void> {
  const host = { home: openHome(process.env), env: process.env, platform: process.platform };
  if (action === "install") await installService(host);
  const removed = action === "uninstall" && (await uninstallService(host));
  const status = await serviceStatus(host);

  if (json) console.log(JSON.stringify(status, null, 2));
  else if (removed) console.log("Stopped and removed the service. Your orders and settings are still there.");
  else if (!status.installed) console.log('The service is not installed. "chief service install" keeps Chief running.');
  else console.log([headline(action, status), `File: ${status.file}`, `Log:  ${status.log}`].join("\n"));

  for (const note of status.notes) console.error(note);
  if (action === "install") {
    console.error(
      "The service has your present PATH, but not the other variables of your shell profile, such as keys for deploys.",
    );
  }
}

function headline(action: string, { running, pid, url }: ServiceStatus): string {
  if (action === "install") {
    return 'Installed the service. "chief service status" shows whether it came up, and "chief open" signs you in.';
  }
  if (running)
    return url ? `The service is running (process ${pid}) at ${url}.` : `The service is starting (process ${pid}).`;
  if (url)
    return `The service waits for the Chief that was started by hand at ${url}, and takes over when that one ends.`;
  return 'The service is installed but not running. Read its log, then run "chief service install" again.';
}
