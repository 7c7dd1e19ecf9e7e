import { join } from "node:path";
import { expect } from "vitest";
import { viewOrder } from "@/lib/queue/list";
import { SECOND } from "@/lib/text/duration";
import { until } from "../support/world";
import { describeForges } from "./each-forge";
import { hostedWorld, logOf } from "./hosted";

export const DEPLOYS = { accept: [{ deployment: "Production" }] };

export const onEachForge = (declare) =>
  describeForges((_, kind, open) => declare((options, as = kind) => pullWorld(open, as, options), kind));

/** The project `shop`, which lands by pull request on a protected main that requires the check `tests`. */
export async function pullWorld(open, kind, { settings = {}, rules = {}, files = undefined } = {}) {
  const hosted = await hostedWorld(open, kind);
  const { w, chief, git, forge } = hosted;
  const shop = await hosted.project("shop", { land: "pr", acceptWithin: "0s", ...settings }, files);
  const { remote, path } = shop;
  await remote.protect({ checks: ["tests"], ...rules });
  const order = (slug = "banner") => viewOrder(chief, `shop/${slug}`);
  const onRemote = async (branch) => (await git(path, "ls-remote", "origin", `refs/heads/${branch}`)).split("\t")[0];

  /** Another clone pushes these files to a branch. */
  async function pushElsewhere(branch, files, by = "") {
    const clone = join(w.dir, "elsewhere");
    w.git(w.dir, "init", "-q", clone);
    await git(clone, "fetch", "-q", remote.origin, branch);
    w.git(clone, "checkout", "-q", "--detach", "FETCH_HEAD");
    const gone = Object.keys(files).filter((file) => files[file] === null);
    if (gone.length) w.git(clone, "rm", "-q", ...gone);
    w.commit(clone, Object.fromEntries(Object.entries(files).filter(([file]) => !gone.includes(file))));
    const identity = ["-c", `user.name=${by}`, "-c", `user.email=${by}@example.com`];
    if (by) w.git(clone, ...identity, "commit", "-q", "--amend", "--no-edit", "--reset-author");
    const commit = w.git(clone, "rev-parse", "HEAD");
    const push = () => git(clone, "push", "-q", remote.origin, `HEAD:refs/heads/${branch}`);
    await (branch === "main" ? remote.pastProtection(push) : push());
    return commit;
  }

  /** A forge works some things out in the background, so this may take several cycles. */
  const cycleUntil = (condition) =>
    until(async () => (await hosted.cycle(SECOND)) ?? condition(), String(condition)).catch((error) => {
      throw new Error(`${error.message}\nIt says: ${order().next}`);
    });

  return {
    ...hosted,
    ...shop,
    order,
    onRemote,
    pushElsewhere,
    cycleUntil,
    says: (words, slug = "banner") =>
      cycleUntil(Object.assign(() => order(slug).next.includes(words), { toString: () => words })),
    /** CI reports on the tip of a branch. Returns that commit. */
    async ci(state, { branch = "chief/banner", name = "tests", output = undefined } = {}) {
      const commit = await onRemote(branch);
      await remote.report("check", commit, name, state, logOf(commit), output);
      return commit;
    },
    async opened(fields = {}) {
      await w.approved("shop", { banner: fields });
      await hosted.cycle();
      expect(order().next).toContain("It waits: pull request #1 needs");
    },
    /** Chief's requests that would merge. */
    merges: () => forge.calls.filter(({ method, url }) => method !== "GET" && url.includes("/merge")),
    main: () => w.git(path, "rev-parse", "main"),
    files: () => w.git(path, "ls-tree", "--name-only", "main").split("\n"),
  };
}
