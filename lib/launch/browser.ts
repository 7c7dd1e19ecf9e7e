import { spawn } from "node:child_process";
import type { Env } from "@/lib/home";
import { SECOND } from "@/lib/text";

/** Some openers stay for as long as the browser does. One that has not failed by now has worked. */
const OPENER_TIMEOUT = 2 * SECOND;

/** Opens a link in `$BROWSER` or the default browser. False if that failed, as it does over SSH. Never rejects. */
export function openBrowser(url: string, env: Env): Promise<boolean> {
  const opener = env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  const child = spawn(opener, [url], { env: env as NodeJS.ProcessEnv, stdio: "ignore", detached: true });
  child.unref();
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, OPENER_TIMEOUT, true);
    const settle = (opened: boolean) => {
      clearTimeout(timer);
      resolve(opened);
    };
    child.once("error", () => settle(false));
    child.once("exit", (code) => settle(code === 0));
  });
}
