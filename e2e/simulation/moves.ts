import { SECRETS } from "./repos";

const HOUR = 3_600_000;
const pick = (list, index) => list.at(-1 - (index % Math.max(list.length, 1)));

/** All that the owner and the world do. A move that does not fit the moment does nothing. */
export function movesOf(world) {
  const { repos, production, oracle, chief, forge } = world;
  const git = (...args) => repos.git(repos.own, args);
  let count = 0;
  const open = () => chief.orders().filter(({ state }) => state !== "done" && state !== "dropped");
  const withOrder = (orders, index, act) => orders.length > 0 && act(pick(orders, index).id);
  const remove = (pattern) => {
    const names = repos.tree(repos.main()).filter((name) => pattern.test(name));
    if (names.length && git("rm", "-q", ...names) !== null) git("commit", "-qm", "Clean up");
  };
  const orAbort = (operation, ...args) => git(operation, ...args) ?? git(operation, "--abort");

  const moves = {
    order: ({ builds = "well", ridesAlong }) => chief.add(`${builds}${++count}`, ridesAlong ? { deploy: "no" } : {}),
    troubledOrder({ deploy }) {
      production.nextDeploy = deploy;
      return moves.order({});
    },
    approve: ({ index }) =>
      withOrder(open(), index, async (id) => (await chief.mark(id, "approve")) && oracle.wants(id, true)),
    hold: ({ index }) =>
      withOrder(open(), index, async (id) => (await chief.mark(id, "hold")) && oracle.wants(id, false)),
    drop: ({ index }) =>
      withOrder(open(), index, async (id) => (await chief.mark(id, "drop")) && oracle.wants(id, false)),
    edit: ({ index }) =>
      withOrder(
        open(),
        index,
        async (id) => (await chief.edit(id, { fields: { note: `${++count}` } })) && oracle.wants(id, false),
      ),
    run: ({ index }) => withOrder(open(), index, async (id) => (await chief.run(id)) && oracle.wants(id, true)),
    revertOrder: ({ index }) =>
      withOrder(chief.orders(), index, async (id) => (await chief.revert(id)) && oracle.askedForRevert(id)),
    async answer({ index, option, question = pick(chief.questions(), index) }) {
      const options = question?.options ?? [];
      const wanted = (each) => (option === "recommended" ? each.recommended : each.key === option);
      const chosen = typeof option === "number" ? options[option % options.length] : options.find(wanted);
      if (!chosen) return false;
      const text = chosen.needsText ? production.live : undefined;
      const taken = await chief.answer(question.id, { option: chosen.key, text });
      if (taken) oracle.answered(question, chosen);
      return taken && `${chosen.key} to question ${question.id}`;
    },
    configure: (change) => world.configure(change),

    commit({ what }) {
      const isKey = what.startsWith("key");
      repos.commit(repos.own, `${isKey ? "key" : what}-${++count}`, isKey ? SECRETS[count % 2] : undefined);
      if (what === "key-then-delete") remove(/^key-/);
    },
    mend: () => remove(/^(broken|bad|key)-/),
    amend: () => repos.main() !== repos.first && git("commit", "-q", "--amend", "-m", `In my words ${++count}`),
    squash({ ownWords, commits }) {
      const messages = git("log", `-${commits}`, "--format=%B");
      if (git("reset", "-q", "--soft", `HEAD~${commits}`) !== null)
        git("commit", "-q", "--allow-empty", "-m", ownWords ? "Squashed" : messages);
    },
    pull({ rebase }) {
      git("fetch", "-q");
      if (rebase) orAbort("rebase", "-q", "origin/main");
      else orAbort("merge", "-q", "--no-edit", "origin/main");
    },
    /** `amid` other work, and in words that do not say so. */
    revert({ back, amid }) {
      const before = repos.main();
      if (![null, repos.first].includes(git("rev-parse", `HEAD~${back}`)))
        orAbort("revert", "--no-edit", `HEAD~${back}`);
      if (amid && repos.main() !== before) {
        git("reset", "-q", "--soft", before);
        repos.commit(repos.own, `mine-${++count}`);
      }
      oracle.revertedByHand(repos.tree(before), repos.tree(repos.main()));
    },
    mergeBranch({ index, squash }) {
      const branch = pick(git("for-each-ref", "--format=%(refname:short)", "refs/heads/chief").split("\n"), index);
      if (!branch) return;
      const before = repos.tree(repos.main());
      if (!squash) orAbort("merge", "-q", "--no-edit", branch);
      else if (git("merge", "-q", "--squash", branch) === null) git("reset", "-q", "--hard");
      else {
        repos.commit(repos.own, `mine-${++count}`);
        git("branch", "-qD", branch);
      }
      oracle.mergedByHand(before, repos.tree(repos.main()));
    },
    push: ({ force }) => git("push", "-q", ...(force ? ["--force"] : [])),
    pushFromClone() {
      const clone = repos.freshClone();
      repos.commit(clone, `mine-${++count}`);
      repos.git(clone, ["push", "-q"]);
    },
    forcePushAway: () => repos.git(repos.freshClone(), ["push", "-q", "--force", "origin", "HEAD~1:main"]),

    hotfix({ pushed }) {
      const clone = repos.freshClone();
      const commit = repos.commit(clone, `hotfix-${++count}`);
      if (pushed) repos.git(clone, ["push", "-q"]);
      production.serve(commit);
    },
    deployByHand({ commits }) {
      for (let n = 0; n < commits; n++) moves.commit({ what: "mine" });
      if (world.settings.push) git("push", "-q");
      production.serve(repos.main());
    },
    rollBackByHand() {
      const [from, to] = [production.live, production.earlier.at(-1)];
      if (!to) return;
      production.serve(to);
      oracle.rolledBackByHand(from, to);
    },
    unavailable: ({ requests }) => Object.assign(production, { unavailable: requests }),
    breakProduction: () => Object.assign(production, { healthy: false }),
    finishBuilds() {
      for (const commit of production.building.splice(0)) production.serve(commit);
      forge?.finishCi();
    },

    troubledCi({ ci }) {
      forge.nextCi = ci;
      return moves.order({});
    },
    rerunCi: () => forge.rerunCi(),
    forgeDown: ({ requests }) => Object.assign(forge, { unavailable: requests }),
    mergePull({ index }) {
      const [pull, before] = [pick(forge.open(), index), repos.remoteMain()];
      if (pull && forge.merge(pull, pull.title))
        oracle.mergedByHand(repos.tree(before), repos.tree(repos.remoteMain()));
    },
    closePull: ({ index }) => Object.assign(pick(forge.open(), index) ?? {}, { state: "closed" }),
    pushToPull({ index }) {
      const { branch } = pick(forge.open(), index) ?? {};
      if (!branch) return;
      const clone = repos.freshClone();
      repos.git(clone, ["reset", "-q", "--hard", `origin/${branch}`]);
      repos.commit(clone, `added-${++count}`);
      repos.git(clone, ["push", "-q", "origin", `HEAD:${branch}`]);
    },

    wait: ({ hours }) => world.pass(hours * HOUR),
  };
  return moves;
}
