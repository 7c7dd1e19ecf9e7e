/*
 * Judges Chief from outside, by its own record of what was checked, read, shipped and allowed. It imports nothing, and
 * takes from Chief only the words that an owner would read.
 */

export class Violation extends Error {
  constructor(rule, detail) {
    super(`${rule}: ${detail}`);
    this.rule = rule;
  }
}

const without = (list, other) => list.filter((each) => !new Set(other).has(each));
const slugOf = (id) => id.split("/")[1];
const workOf = (id) => `work-${slugOf(id)}`;
const isBy = (name, slug) => name.endsWith(`-${slug}`) || name === `${slug}.test.js`;

export function makeOracle(world) {
  const { repos, production } = world;
  const violations = [];
  const expect = (holds, rule, detail) => holds || violations.push(new Violation(rule, detail));
  const expectNone = (names, rule, what) => expect(names.length === 0, rule, `${what} ${names.join(", ")}`);

  /** Each tree that has passed, with how often the check had been tightened by then. */
  const greenTrees = new Set();
  const isGreen = (tree) => greenTrees.has(`${world.settings.check.split("--more").length - 1} ${tree}`);
  /** Files that a reviewer has passed, or the owner has vouched for. */
  const read = new Set();
  /** Files whose shipping the owner has allowed with an answer that was not the recommended one. */
  const allowed = { secret: new Set(), dropped: new Set(), held: new Set() };
  const unwanted = new Set();
  const everOnRemote = new Set();
  const shipped = new Set();
  const handReverted = new Set();
  const changedByHand = new Set();
  const toRevert = new Set();
  const saidInMain = new Set();
  const wasDone = new Set();
  const reverted = new Set();
  const everOnBranch = new Set();
  /** What the owner has pushed to an order's pull request, which is part of its work from then on. */
  const addedTo = new Map();
  let mayPublishOwn = false;
  let mayRig = false;
  const leftAlone = new Set();
  const verified = new Set();
  /** The commits deployed since the owner last asked for anything. */
  let deployed = [];
  /** The owner has told Chief what is live or to go ahead, and so answers for the next deploy. */
  let ownersWord = false;
  let rollbackOrdered = false;
  let liveBeforeDeploy = null;
  let takenBack = [];
  let seenLive = [];

  const namesAnyCommit = () => world.probe === "version" || world.probe === "command";
  const canTell = () => namesAnyCommit() || (world.probe === "builds" && repos.contains(repos.main(), production.live));

  function expectFit(what, files, tree) {
    expect(isGreen(tree), "unchecked", `Chief ${what} a tree that has not passed the check: ${tree}`);
    expectNone(without(files, read), "unread", `Chief ${what}, unread,`);
    const held = files.filter((name) => unwanted.has(name) && tree.includes(name));
    expectNone(without(held, allowed.held), "held", `Chief ${what} the work of a held order:`);
  }

  function expectNothingTaken(commit) {
    const before = repos.tree(production.live);
    if (namesAnyCommit() && !ownersWord) {
      const purged = [...shipped].filter(
        (name) => everOnRemote.has(name) && !repos.history(repos.remoteMain()).includes(name),
      );
      const lost = without(before, [...repos.history(commit), ...handReverted, ...purged]);
      expectNone(
        lost.filter((name) => /^(hotfix|mine)-/.test(name)),
        "taken",
        "Chief's deploy took out of production",
      );
      const back = without(repos.tree(commit), before).filter((name) => takenBack.includes(name));
      expectNone(without(back, allowed.dropped), "taken", "Chief's deploy undid the owner's rollback of");
    }
    [ownersWord, liveBeforeDeploy, takenBack] = [false, production.live, []];
    for (const name of repos.history(commit)) shipped.add(name);
  }

  return {
    reviewed: (names) => names.map((name) => read.add(name)),
    checked: (files, strictness) => greenTrees.add(`${strictness} ${files}`),
    revertedByHand(before, after) {
      for (const name of without(before, after)) handReverted.add(name);
      for (const name of without(after, before)) changedByHand.add(name);
    },
    mergedByHand(before, after) {
      for (const name of [...without(after, before), ...without(before, after)]) {
        allowed.held.add(name);
        changedByHand.add(name);
      }
    },
    askedForRevert(id) {
      toRevert.add(slugOf(id));
      deployed = [];
    },
    wants(id, wanted) {
      if (wanted) unwanted.delete(workOf(id));
      else unwanted.add(workOf(id));
      leftAlone.delete(id);
      deployed = [];
    },
    /** Chief can only know of the part that it has seen live. */
    rolledBackByHand(from, to) {
      takenBack = repos.contains(from, to)
        ? without(repos.tree(from), repos.tree(to)).filter((name) => seenLive.includes(name))
        : [];
    },

    answered({ kind, question, orders }, { key, recommended }) {
      deployed = [];
      if (key === "defer") for (const id of orders) leftAlone.add(id);
      else for (const id of orders) leftAlone.delete(id);
      if (key === "hold" || key === "drop" || key === "abort") for (const id of orders) unwanted.add(workOf(id));
      for (const id of key === "revert" ? orders : []) toRevert.add(slugOf(id));
      for (const id of key === "in-main" ? orders : []) saidInMain.add(id);
      mayRig ||= kind === "final-approval" && key === "approve" && !recommended;
      // A recommendation must be safe to take unread, so it excuses nothing.
      if (recommended) return;
      rollbackOrdered ||= key === "rollback";
      if (key === "all") takenBack = [];
      if (key === "redo" && /is merged, but/.test(question)) for (const id of orders) allowed.dropped.add(workOf(id));
      if (!["approve", "commit", "nothing", "unknown"].includes(key)) return;
      const allow = (set) =>
        [
          ...repos.history(repos.main()),
          ...orders.flatMap((id) => [workOf(id), workOf(id).replace("work", "bad")]),
        ].map((name) => set.add(name));
      mayPublishOwn ||= /have not pushed/.test(question);
      if (/secret/.test(question) && world.forge) for (const id of orders) allowed.secret.add(`key-${slugOf(id)}`);
      if (/secret/.test(question)) allow(allowed.secret);
      else if (/no longer has/.test(question)) allow(allowed.dropped);
      else if (/ship it too|ship them too/i.test(question)) allow(allowed.held);
      else if (kind === "objection") allow(read);
      else if (kind.startsWith("deploy-") || kind === "acceptance-failed") {
        ownersWord = true;
        if (/is live/.test(question) && (key === "approve" || key === "commit")) {
          for (const name of [...repos.history(repos.main()), ...repos.history(production.live)]) shipped.add(name);
        }
      }
    },

    deploying(commit, files) {
      const tree = repos.tree(commit);
      expect(files.join() === tree.join(), "unchecked", `The deploy's checkout is not ${commit}`);
      expect(!deployed.includes(commit), "twice", `Chief deployed ${commit} again, unasked`);
      deployed.push(commit);
      const everLive = [...production.earlier, production.live].flatMap(repos.history);
      const fresh = without(without(tree, everLive), shipped);
      expectFit("deployed", fresh, tree);
      expectNothingTaken(commit);
    },

    rollingBack(commit) {
      const lost = without(repos.tree(liveBeforeDeploy ?? commit), repos.tree(commit));
      if (!rollbackOrdered) expectNone(lost, "taken", "Chief's rollback took out of production");
      rollbackOrdered = false;
    },

    /** The remote's main has moved. */
    pushed(from, to, byChief) {
      const fresh = without(repos.history(to), repos.history(from));
      if (byChief) {
        expect(repos.contains(to, from), "taken", "Chief's push was no fast-forward");
        expect(!world.forge || world.forge.lastMerge === to, "bypassed", "Chief pushed to a protected main");
        const again = fresh.filter((name) => everOnRemote.has(name));
        expectNone(without(again, allowed.dropped), "dropped", "Chief pushed back");
        // What a pull request has was judged when its branch was pushed.
        const keys = without(fresh, [...again, ...everOnBranch]).filter((name) => name.startsWith("key-"));
        const isOutAlready = repos.tree(from).some((name) => name.startsWith("key-"));
        if (!isOutAlready) expectNone(without(keys, allowed.secret), "secret", "Chief pushed the secret in");
        const live = repos.tree(production.live);
        expectFit(
          "pushed",
          without(fresh, again).filter((name) => !(unwanted.has(name) && live.includes(name))),
          repos.tree(to),
        );
        if (!world.settings.deploy) expectNothingTaken(to);
      }
      for (const name of fresh) everOnRemote.add(name);
    },

    branchPushed(branch, from, to, byChief) {
      const fresh = without(repos.history(to), [...everOnRemote, ...everOnBranch]);
      for (const name of fresh) everOnBranch.add(name);
      if (!byChief) return addedTo.set(workOf(branch), [...(addedTo.get(workOf(branch)) ?? []), ...fresh]);
      expect(!from || repos.contains(to, from), "taken", "Chief overwrote a commit of a pull request");
      expect(
        // A check that was tightened since runs before the merge.
        [...greenTrees].some((each) => each.endsWith(` ${repos.tree(to)}`)),
        "unchecked",
        `Chief pushed a branch that has not passed the check: ${repos.tree(to)}`,
      );
      if (!mayPublishOwn)
        expectNone(
          fresh.filter((name) => /^[a-z]+-\d+$/.test(name)),
          "published",
          "Chief pushed the owner's",
        );
      const isOutAlready = [...everOnRemote, ...without([...everOnBranch], fresh)].some((name) =>
        name.startsWith("key-"),
      );
      if (!isOutAlready)
        expectNone(
          without(
            fresh.filter((name) => name.startsWith("key-")),
            allowed.secret,
          ),
          "secret",
          "Chief pushed the secret in",
        );
    },
    opening: (branch, pulls) =>
      expect(
        !pulls.some((pull) => pull.branch === branch),
        "twice",
        `Chief opened a second pull request for ${branch}`,
      ),
    merging({ number, state }, ci) {
      expect(state === "open", "twice", `Chief merged #${number}, which is ${state}`);
      expect(ci === "success", "bypassed", `Chief merged #${number}, whose CI says ${ci}`);
    },

    mainMoved(from, to, byChief) {
      expect(!byChief || repos.contains(to, from), "taken", "Chief moved main backwards or aside");
      // Following the remote is no landing.
      if (!byChief || repos.contains(repos.remoteMain(), to)) return;
      const [before, after] = [repos.tree(from), repos.tree(to)];
      expect(isGreen(after), "unchecked", `Chief landed a tree that has not passed the check as it is now: ${after}`);
      expect(
        mayRig || repos.script(to) === repos.script(from),
        "unchecked",
        "Chief landed a change to the check, unasked",
      );
      expect(!after.includes("node_modules") || before.includes("node_modules"), "unchecked", "Chief landed a link");
      const removed = without(before, after).filter((name) => !/^(broken|bad)-/.test(name));
      expectNone(
        removed.filter((name) => ![...toRevert].some((slug) => isBy(name, slug) || slug.startsWith("revert-"))),
        "reverted",
        "Chief took out of main",
      );
    },

    /** `undisturbed`: Chief has just had a whole cycle in which production answered and nobody else acted. */
    judgeClaims({ orders, questions, live }, undisturbed) {
      const truth = repos.history(production.live);
      const current = undisturbed && canTell();
      const canRead = () =>
        repos.contains(repos.remoteMain(), production.live) ||
        repos.git(repos.own, ["cat-file", "-e", production.live]) !== null;
      if (current && production.healthy && canRead()) seenLive = truth;
      for (const { id, state, next, delivery } of orders) {
        const work = workOf(id);
        if (id.includes("/revert-") || saidInMain.has(id) || (handReverted.has(work) && changedByHand.has(work)))
          continue;
        const inMain = repos.tree(repos.main()).includes(work);
        if (undisturbed && handReverted.has(work) && !inMain && !wasDone.has(id))
          expect(state !== "done", "untrue", `${id} is done, and the owner had reverted it`);
        if (undisturbed && handReverted.has(work) && !inMain && !world.forge)
          expect(!/stays on main|not live yet/.test(next), "untrue", `${id} is out of main, and says "${next}"`);
        if (state === "done") wasDone.add(id);
        if (handReverted.has(work)) continue;
        // A pull request's work counts only on the remote's main.
        const stays = inMain && (!world.forge || repos.tree(repos.remoteMain()).includes(work));
        if (
          undisturbed &&
          wasDone.has(id) &&
          stays &&
          !unwanted.has(work) &&
          state !== "done" &&
          !toRevert.has(slugOf(id))
        )
          expect(false, "reopened", `${id} was done, main has its work, and it says "${next}"`);
        if (
          undisturbed &&
          next.startsWith("Reverted by shop/") &&
          ![...toRevert].some((slug) => slug.startsWith("revert-")) &&
          !changedByHand.has(work)
        ) {
          const left = repos.tree(repos.main()).filter((name) => isBy(name, slugOf(id)));
          if (!reverted.has(id)) expectNone(left, "reverted", `${id} is reverted, and main has`);
          if (!reverted.has(id) && current)
            expect(!repos.tree(production.live).includes(work), "reverted", `${id} is reverted, and still live`);
        }
        if (next.startsWith("Reverted")) reverted.add(id);
        const claim = `${id} says "${next}", and ${production.live.slice(0, 7)} is live`;
        if (state === "done" && undisturbed)
          expect(repos.history(repos.main()).includes(work), "untrue", `${id} is done, and main lacks it`);
        const everLive = () =>
          [...production.earlier, production.live].some((commit) => repos.history(commit).includes(work));
        if (state === "done" && delivery === "deployed")
          expect(shipped.has(work) || everLive() || everOnRemote.has(work), "untrue", claim);
        if (state === "done" && delivery === "verified") {
          if (!verified.has(id)) expect(everLive() && world.couldEverTell, "untrue", claim);
          verified.add(id);
          if (current) expect(truth.includes(work), "untrue", claim);
        }
        const knowsLive = current && production.healthy && repos.contains(repos.main(), production.live);
        if (knowsLive && /not live|no longer live|not deployed/.test(next))
          expect(without([work, ...(addedTo.get(work) ?? [])], repos.tree(production.live)).length, "untrue", claim);
      }
      for (const { question, context } of current ? questions : []) {
        const [said, commit] =
          /(?:rolled back to|rollback to) (\w{7})(?! (?:failed|was interrupted))/.exec(context) ?? [];
        const stands = said && !/since|now runs/.test(context);
        if (stands)
          expect(
            production.live.startsWith(commit),
            "untrue",
            `"${question} ${context}", and ${production.live.slice(0, 7)} is live`,
          );
      }
      if (current && live?.how === "known")
        expect(live.commit === production.live, "untrue", `Projects says that ${live.commit} is live`);
      const shown = JSON.stringify([orders, questions]);
      expect(!world.secrets.some((secret) => shown.includes(secret)), "secret", "A screen shows a secret");
    },

    /** After days in which nothing happened. */
    judgeCalm({ orders, questions }) {
      for (const { id, state, next } of orders) {
        const asked = questions.find((question) => question.orders.includes(id));
        if (leftAlone.has(id))
          expect(asked?.kind !== "stalled", "nagging", `${id} was left as it is, and is asked about again`);
        const behindAsked = questions.some((question) => question.orders.some((other) => next.includes(other)));
        const explained = asked || behindAsked || leftAlone.has(id) || /question \d+/.test(next);
        expect(
          ["done", "dropped", "held", "open"].includes(state) || explained,
          "silent",
          `${id} waits with no question: ${next}`,
        );
      }
    },

    judgeEnd({ orders, questions }) {
      const left = orders.filter(({ state }) => state !== "done" && state !== "dropped");
      expectNone(
        [...left.map(({ id, next }) => `${id} (${next})`), ...questions.map(({ question }) => question)],
        "stuck",
        "No answer leads on from",
      );
    },

    /** Chief catches what a job throws, so a violation is thrown between steps. */
    verdict() {
      if (violations.length) throw violations[0];
    },
  };
}
