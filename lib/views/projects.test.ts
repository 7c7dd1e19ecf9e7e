import { expect, test } from "vitest";
import { clocked, world } from "@/e2e/support/night";
import { editOrders } from "@/lib/changes/edit";
import { queueNextStep } from "@/lib/changes/next-step";
import { scanProjects } from "@/lib/changes/scan-projects";
import { recordDeploy } from "@/lib/release/deploys";
import { readProjects } from "./projects";

async function shop() {
  const w = world();
  const repo = w.project("shop", { deploy: "./deploy.sh" }, { "STATUS.md": "## Next steps\n- Add a feed\n" });
  const { chief } = clocked(w, "2027-03-10T08:00");
  await scanProjects(chief);
  return { w, repo, chief, read: async () => (await readProjects(chief)).projects[0] };
}

test("what is live follows the last record, and is unknown after a deploy that was not accepted", async () => {
  const { w, repo, chief, read } = await shop();
  const record = async (kind, commit, phase) => {
    recordDeploy(chief, { project: "shop", kind, commit, phase });
    return (await read()).live;
  };
  expect((await read()).live).toMatchObject({ how: "unknown" });
  const first = w.git(repo, "rev-parse", "main");
  const second = w.commit(repo, { a: "1" });
  expect(await record("declared", first, "accepted")).toMatchObject({
    how: "remembered",
    source: `You said at 08:00 that ${first.slice(0, 7)} is live.`,
    gap: { notLive: 1, latest: [{ commit: second, subject: "Owner's work" }] },
  });
  expect(await record("deploy", second, "ran")).toMatchObject({ how: "unknown" });
  expect(await record("deploy", second, "failed")).toMatchObject({ how: "unknown" });
  expect(await record("rollback", first, "ran")).toMatchObject({ how: "remembered", commit: first });
  w.git(repo, "update-ref", "refs/heads/main", first);
  expect(await record("deploy", second, "accepted")).toMatchObject({ gap: { notLive: 0, notOnMain: 1 } });
  expect(await record("declared", "f".repeat(40), "accepted")).toMatchObject({ how: "remembered", gap: null });
});

test("a next step becomes one order, however often it is clicked, and only while the file lists it", async () => {
  const { chief, read } = await shop();
  expect([queueNextStep(chief, "shop", "Add a feed"), queueNextStep(chief, "shop", "Add a feed")]).toEqual([
    "shop/add-a-feed",
    "shop/add-a-feed",
  ]);
  expect(await read()).toMatchObject({ steps: [{ order: { id: "shop/add-a-feed" } }], queue: { total: 1 } });
  expect(() => queueNextStep(chief, "shop", "Something else")).toThrow("no longer");
});

test("a step that is queued in other words is not offered again, and another one is", async () => {
  const w = world();
  const steps = [
    ...["add a **feed**.", "Rework the address form", "Retry failed webhooks, with a pause that grows"],
    ...["Finish vat-ids", "Write the imprint", "Move to Node 24", "Sell gift cards"],
  ];
  w.project("shop", {}, { "STATUS.md": `## Next steps\n${steps.map((step) => `- ${step}\n`).join("")}` });
  await w.orders("shop", {
    feed: { title: "Add a feed" },
    form: { title: "Rework the checkout address form" },
    hooks: { title: "Retry failed webhooks" },
    "vat-ids": { title: "Print the number on invoices" },
    node: { title: "Move to Node 22" },
  });
  const { chief } = clocked(w, "2027-03-10T08:00");
  await scanProjects(chief);
  editOrders(chief, [{ id: queueNextStep(chief, "shop", "Write the imprint") }], { title: "Legal page" });
  const [{ steps: shown }] = (await readProjects(chief)).projects;
  expect(shown.map(({ order }) => order && `${order.id}${order.likely ? "?" : ""}`)).toEqual([
    ...["shop/feed", "shop/form?", "shop/hooks?", "shop/vat-ids?", "shop/write-the-imprint", null, null],
  ]);
});

test("a project whose next steps are all done has nothing waiting", async () => {
  const w = world();
  w.project("shop", {}, { "STATUS.md": "## Next steps\n- Add a feed\n" });
  await w.approved("shop", { feed: { title: "Add a feed" } });
  await w.drain();
  expect((await readProjects(clocked(w, Date.now()).chief)).projects[0].why).toBe("No order waits");
});
