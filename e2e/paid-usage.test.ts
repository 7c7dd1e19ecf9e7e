import { describe, expect, test } from "vitest";
import { viewOrder } from "@/lib/queue/list";
import { HOUR, MINUTE } from "@/lib/text/duration";
import { shell, steps } from "../test/model/claude";
import { subjects } from "./support/check";
import { clocked, pass } from "./support/night";

import { DONE, kinds, START, withClaude, works } from "./support/with-claude";

describe("paid extra usage", () => {
  const reset = START + 2 * HOUR;
  const paid = (request) => ({ ...works(request), overageUntil: reset, outputTokens: 10_000 });

  test("stops the night until the reset, with the work kept", async () => {
    const extra = [shell("sleep 5"), DONE].map((reply) => ({ ...reply, overageUntil: reset }));
    const { w, model, repo } = await withClaude(steps(shell("echo half > made.txt"), ...extra));
    await w.approved("shop", { a: {}, b: {} });
    const night = clocked(w, START);
    await night.tick();
    const calls = model.requests.length;
    await pass(night, 5 * MINUTE);
    expect([kinds(night.chief), model.requests.length, subjects(w, repo)]).toEqual([[], calls, ["Start"]]);
    for (const id of ["a", "b"]) expect(viewOrder(night.chief, id).next).toContain("paid extra usage is off");
    model.script = works;
    await night.tick(reset + MINUTE);
    expect(await w.states()).toEqual({ "shop/a": "done", "shop/b": "done" });
    expect(w.git(repo, "show", "main:made.txt")).toBe("half\nbuilt");
  });

  test("counts against perDay where it is allowed", async () => {
    const { w } = await withClaude(paid, { budget: { overage: true, perCall: 0.3, perDay: 0.3 } });
    await w.approved("shop", { a: {}, b: {} });
    const { chief, tick } = clocked(w, START);
    await tick();
    expect(viewOrder(chief, "a").state).toBe("done");
    expect(viewOrder(chief, "b").next).toContain("$0.30 for any 24 hours");
  });
});
