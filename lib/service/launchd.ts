import { readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ChiefError } from "@/lib/errors";
import { STOP_GRACE } from "@/lib/launch";
import { SECOND } from "@/lib/text";
import { runSystemTool, trySystemTool } from "./tool";
import type { ServiceHost, ServiceManager, ServiceProgram } from "./types";

const EXIT_TIMEOUT = STOP_GRACE + 10 * SECOND;

export function launchd({ home, env }: ServiceHost, name: string): ServiceManager {
  const label = `local.${name}`;
  const domain = `gui/${userInfo().uid}`;
  const target = `${domain}/${label}`;
  const file = join(home.user, "Library", "LaunchAgents", `${label}.plist`);
  const print = () => trySystemTool(env, "launchctl", "print", target);

  async function stop() {
    if (!(await print()).ok) return;
    // bootout may return, even with an error, while the job is still ending, and a bootstrap at that moment fails.
    const { output } = await trySystemTool(env, "launchctl", "bootout", target);
    const deadline = Date.now() + EXIT_TIMEOUT + 5 * SECOND;
    while ((await print()).ok) {
      if (Date.now() > deadline) {
        throw new ChiefError(
          "refused",
          `launchd did not stop the service. ${output}\nTry "launchctl bootout ${target}".`,
        );
      }
      await sleep(200);
    }
  }

  return {
    kind: "launchd",
    file,
    render: (program) => plist(label, program),
    async requireAvailable() {
      const { ok, output } = await trySystemTool(env, "launchctl", "print-disabled", domain);
      if (ok) return;
      throw new ChiefError(
        "refused",
        `launchd has no desktop session for you (${output}). Nothing was changed. Log in at the Mac itself, then try again.`,
      );
    },
    async start() {
      await stop();
      await runSystemTool(env, "launchctl", "enable", target);
      await runSystemTool(env, "launchctl", "bootstrap", domain, file);
    },
    stop,
    pid: async () => Number((await print()).output.match(/^\s*pid = (\d+)$/m)?.[1]) || null,
    notes: async () => [
      "Chief runs while you are logged in. A closed lid puts a MacBook to sleep, so leave it open and plugged in.",
      ...(readFileSync(file, "utf8").includes("<key>ProcessType</key>")
        ? []
        : ['launchd slows this service down, as an earlier Chief installed it. Run "chief service install" again.']),
    ],
  };
}

function escapeXml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** launchd slows the CPU and disk of a job of any other `ProcessType`, and with it every agent and check. */
function plist(label: string, { command, env, log }: ServiceProgram): string {
  const string = (text: string) => `<string>${escapeXml(text)}</string>`;
  const variables = Object.entries(env).map(([name, value]) => `<key>${name}</key>${string(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(label)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join("\n    ")}
  </dict>
  <key>ProcessType</key><string>Interactive</string>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ThrottleInterval</key><integer>30</integer>
  <key>ExitTimeOut</key><integer>${EXIT_TIMEOUT / SECOND}</integer>
  <key>StandardOutPath</key>${string(log)}
  <key>StandardErrorPath</key>${string(log)}
</dict>
</plist>
`;
}
