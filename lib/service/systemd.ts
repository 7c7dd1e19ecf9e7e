import { userInfo } from "node:os";
import { join } from "node:path";
import { ChiefError } from "@/lib/errors";
import { runSystemTool, trySystemTool } from "./tool";
import type { ServiceHost, ServiceManager, ServiceProgram } from "./types";

export function systemd({ home, env }: ServiceHost, name: string): ServiceManager {
  const unit = `${name}.service`;
  const systemctl = (...args: string[]) => runSystemTool(env, "systemctl", "--user", ...args);
  return {
    kind: "systemd",
    file: join(env.XDG_CONFIG_HOME || join(home.user, ".config"), "systemd", "user", unit),
    render: unitFile,
    async requireAvailable() {
      const { ok, output } = await trySystemTool(env, "systemctl", "--user", "show", "--property=Version");
      if (ok) return;
      throw new ChiefError(
        "refused",
        `There is no systemd user session here (${output}). Nothing was changed. Keep "chief start --no-open" running another way, such as in tmux.`,
      );
    },
    async start() {
      await systemctl("daemon-reload");
      await systemctl("enable", unit);
      await systemctl("restart", unit);
    },
    stop: () => systemctl("disable", "--now", unit),
    pid: async () =>
      Number((await trySystemTool(env, "systemctl", "--user", "show", "--property=MainPID", "--value", unit)).output) ||
      null,
    async notes() {
      const linger = await trySystemTool(
        env,
        "loginctl",
        "show-user",
        String(userInfo().uid),
        "--property=Linger",
        "--value",
      );
      if (linger.output === "yes") return [];
      return ['Chief stops when you log out. To keep it running, turn on lingering: "loginctl enable-linger".'];
    },
  };
}

const literal = (text: string) => text.replaceAll("%", "%%");
const quoted = (text: string) => `"${literal(text).replace(/["\\]/g, "\\$&")}"`;

/**
 * The colon keeps systemd from expanding `$`. KillMode lets the launcher stop its children in good order.
 * Restart is "always" so that the service takes over when a Chief that was started by hand ends.
 */
function unitFile({ command, env, log }: ServiceProgram): string {
  const variables = Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`);
  return `[Unit]
Description=Chief: dashboard and dispatcher

[Service]
ExecStart=:${command.map(quoted).join(" ")}
${variables.join("\n")}
StandardOutput=append:${literal(log)}
StandardError=inherit
KillMode=mixed
Restart=always
RestartSec=30

[Install]
WantedBy=default.target
`;
}
