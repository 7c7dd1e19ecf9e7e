import { once } from "node:events";
import { withCheckout } from "@/lib/jobs";
import { failureOf, PreviewError, serveApp, withApp } from "@/lib/preview";
import type { Chief } from "@/lib/store";
import type { TryOutAddress } from "@/lib/types";
import { branchOf, type RunContext } from "./context";
import { openRun } from "./open-run";
import { setUpCheckout } from "./worktree/open";

type OnReady = (address: TryOutAddress) => void;

/**
 * Serves a run's change on a loopback port until `signal`. It has a checkout of its own, so nothing that it writes can
 * reach the branch. Returns why, if it could not start or has stopped by itself.
 */
export async function serveChange(chief: Chief, runId: number, signal: AbortSignal, onReady: OnReady) {
  let secrets: string[] = [];
  try {
    const ctx = openRun(chief, runId, signal);
    secrets = ctx.secrets;
    await serve(ctx, onReady);
    return null;
  } catch (error) {
    if (signal.aborted) return null;
    const { cause, output } = failureOf({ secrets }, error);
    return { why: `It is not running: ${cause}.`, output };
  }
}

async function serve(ctx: RunContext, onReady: OnReady): Promise<void> {
  const { preview, network } = ctx.settings;
  if (!preview) throw new PreviewError("the project has no preview command");
  const { base, head } = branchOf(ctx.run);
  await withCheckout(ctx, base, async (checkout) => {
    const failure = await setUpCheckout(ctx, checkout, base, head);
    if (failure) throw new PreviewError("`setup` failed", failure.output);
    await withApp(ctx, checkout, { what: "try", run: preview.run }, async ({ port, connect, signal }) => {
      const { close, ...address } = await serveApp({ connect: () => connect(port), appPort: port, hosts: network });
      try {
        onReady(address);
        if (!signal.aborted) await once(signal, "abort");
      } finally {
        close();
      }
    });
  });
}
