import { afterAll, beforeAll, describe } from "vitest";
import { startGitea } from "./gitea";
import { gitHubStandIn } from "./github";

/** Declares the tests once for a real Gitea, and once for the stand-in for GitHub. */
export function describeForges(declare) {
  let gitea: Awaited<ReturnType<typeof startGitea>>;
  beforeAll(async () => {
    gitea = await startGitea();
  }, 180_000);
  afterAll(() => gitea?.stop());
  describe.each([
    ["Gitea", "status", (w) => gitea.open(w)],
    ["GitHub", "deployment", gitHubStandIn],
  ])("on %s", declare);
}
