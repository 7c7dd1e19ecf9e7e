import { describe, expect, test } from "vitest";
import { withdrawApproval } from "@/lib/actions/withdraw";
import { answer, onlyQuestion, subjects } from "./support/check";
import { clocked, processWorld, world } from "./support/night";
import { atGateTwo, screen } from "./support/screen";

async function atGateOne(w, roles = {}) {
  const repo = w.project("shop");
  w.script(roles);
  await w.orders("shop", { a: { art: "dialog" } });
  await w.chief("run", "shop/a", "--plan");
  const { chief } = clocked(w, Date.now());
  const approve = async (kind = "plan-approval") => w.chief("answer", (await onlyQuestion(w, kind)).id, "approve");
  return { repo, approve, withdraw: (gate?: string) => withdrawApproval(chief, "shop/a", gate) };
}

test.each(["goes on", "is killed"])(
  "a withdrawal stops the builder and keeps its edits, if Chief %s, and the build goes on once the plan is approved again",
  async (then) => {
    const w = processWorld();
    const { repo, approve, withdraw } = await atGateOne(w, {
      builder: ({ write, pauseAt, round }) =>
        round > 1 ? write("b.txt", "rest") : (write("a.txt", "half") ?? pauseAt("building")),
    });
    await approve();
    const dispatch = w.start(["dispatch", "--drain"]);
    await w.reached("building");
    if (then === "is killed") dispatch.child.kill("SIGKILL");
    withdraw();
    await dispatch;
    await w.drain();
    const gate = await onlyQuestion(w, "plan-approval");
    expect(gate.context).toContain("the edits so far are on chief/a");
    expect(gate.options.filter(({ recommended }) => recommended)).toEqual([]);
    expect([w.git(repo, "show", "chief/a:a.txt"), w.calls("builder").length]).toEqual(["half", 1]);
    expect(() => withdraw()).toThrow("no approval");

    await answer(w, "plan-approval", "approve");
    await answer(w, "final-approval", "approve");
    expect(["a.txt", "b.txt"].map((file) => w.git(repo, "show", `main:${file}`))).toEqual(["half", "rest"]);
    expect(() => withdraw()).toThrow("no approval");
  },
);

test("at gate two it closes that question, and finished work is not built again", async () => {
  const w = world();
  const { withdraw } = await atGateOne(w);
  await answer(w, "plan-approval", "approve");
  withdraw();
  await w.drain();
  await answer(w, "plan-approval", "approve");
  await onlyQuestion(w, "final-approval");
  expect(w.calls("builder")).toHaveLength(1);
});

test("after Land it takes gate two's approval along, while gate two's own leaves the plan's", async () => {
  const w = world();
  const { repo, approve, withdraw } = await atGateOne(w);
  await answer(w, "plan-approval", "approve");
  await approve("final-approval");
  withdraw();
  expect(() => withdraw("final-gate")).toThrow("no approval");
  await w.drain();
  await approve("final-approval");
  withdraw("plan-gate");
  await w.drain();
  await answer(w, "plan-approval", "approve");
  await onlyQuestion(w, "final-approval");
  expect(subjects(w, repo)).toEqual(["Start"]);
});

test("changes that were asked for at gate two still reach the builder", async () => {
  const w = world();
  const { withdraw } = await atGateOne(w);
  await answer(w, "plan-approval", "approve");
  await w.chief("answer", (await onlyQuestion(w, "final-approval")).id, "--text", "Mind the footer");
  withdraw();
  await w.drain();
  expect(w.calls("builder")).toHaveLength(1);
  await answer(w, "plan-approval", "approve");
  expect(w.calls("builder").map(({ prompt }) => prompt.includes("Mind the footer"))).toEqual([false, true]);
});

test("a new plan is built on the edits so far", async () => {
  const w = world();
  const { withdraw } = await atGateOne(w);
  await answer(w, "plan-approval", "approve");
  withdraw();
  await w.drain();
  await answer(w, "plan-approval", "--text", "Leave the footer alone");
  expect(w.calls("planner").at(-1).prompt).toContain("Leave the footer alone");
  await answer(w, "plan-approval", "approve");
  expect(w.calls("builder").at(-1).prompt).toContain("Earlier work on this order");
});

describe("Stop withdraws an approval", () => {
  test.each(["ready", "working"])("at gate two, from a run that is %s", async (status) => {
    const { w, web, main, first, gate } = await atGateTwo();
    await w.chief("answer", gate.id, "approve");
    // As a dispatcher leaves it that was killed.
    screen(w).chief.sqlite.prepare("update runs set status = ?").run(status);
    await w.chief("stop", "shop/a");
    await w.chief("run", "shop/a");
    await w.drain();
    expect([main(), web.log(), w.calls("builder").length]).toEqual([first, [], 1]);
    await answer(w, "final-approval", "approve");
    expect(web.log()).toEqual([main()]);
  });

  test("at gate one until the build has begun", async () => {
    const w = world();
    w.project("shop");
    await w.orders("shop", { a: { art: "dialog" } });
    await w.chief("run", "shop/a", "--plan");
    const stopAndGoOn = async () => {
      await w.chief("stop", "shop/a");
      await w.chief("run", "shop/a");
    };
    await w.chief("answer", (await onlyQuestion(w, "plan-approval")).id, "approve");
    await stopAndGoOn();
    expect(w.calls("builder")).toEqual([]);
    await answer(w, "plan-approval", "approve");
    await stopAndGoOn();
    await onlyQuestion(w, "final-approval");
  });
});

test("a note at the gate that asks again goes to the planner", async () => {
  const w = world();
  const { withdraw } = await atGateOne(w);
  await answer(w, "plan-approval", "approve");
  withdraw();
  await w.drain();
  await w.chief("note", "shop/a", "Coupons too");
  await w.drain();
  expect(w.calls("planner")[1].prompt).toContain("Coupons too");
});
