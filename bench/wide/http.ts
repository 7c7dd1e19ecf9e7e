import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { requestAction } from "@/lib/actions";
import { openHome } from "@/lib/home";
import { draftKey, PRIOS } from "@/lib/types";
import type { QueueView, SettingsView } from "@/lib/views";
import { idOf } from "../chief";
import { timed } from "../measure";
import type { Server } from "../site";
import { RUNS_IN, type WideHome } from "./home";
import { fileToImport, type Trials } from "./trials";

const READS = [
  ...["today", "shell", "queue", "queue/sweep", "projects", "inbox", "inbox/import", "inbox/channels", "log"],
  ...["log/trend", "settings", "setup", "devices", "drafts", "drafts/unsent", "setup/agents", "power"],
];

/** Calls a route of the server, with a POST if there is a body. */
export function apiOf({ site }: WideHome, { link }: Server) {
  const token = readFileSync(join(openHome(site.env).state, "token"), "utf8").trim();
  return async <Result>(path: string, body?: object, key = token): Promise<Result> => {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const sent = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(new URL(`/api/${path}`, link), { headers, ...sent });
    if (!response.ok) throw new Error(`/api/${path} answered ${response.status}: ${await response.text()}`);
    return response.json() as Promise<Result>;
  };
}

export type Api = ReturnType<typeof apiOf>;

/** The server keeps a view until the next change, so one is made before each read. */
export function changeSomething({ parked }: WideHome, api: Api, round: number): Promise<unknown> {
  const targets = parked.slice(0, 1).map((order) => ({ id: idOf(order) }));
  return api("orders/edit", { targets, edit: { prio: round % 2 ? "high" : "low" } });
}

export function httpTrials(home: WideHome, api: Api): Trials {
  const { project, landed, job, release } = home;
  const targets = home.parked.map((order) => ({ id: idOf(order) }));
  const post = (path: string, body: object) => timed(() => api(path, body));
  const read = (path: string) => async (round: number) => {
    await changeSomething(home, api, round);
    return timed(() => api(path));
  };
  const holdAll = () => api<{ batch: string }>("orders/triage", { verdict: "hold", targets });
  const toImport = (round: number) => ({ project, source: { text: fileToImport(home, 50 + round) } });
  /** The dialog's request and the confirmation. Undoing it is timed too, and keeps it from running beside a trial. */
  const act = (action: object) =>
    timed(async () => {
      const asked = await api<Awaited<ReturnType<typeof requestAction>>>("actions", { action });
      if (asked.state !== "unconfirmed") throw new Error(`${JSON.stringify(action)} asked for no confirmation.`);
      await api("actions/undo", await api("actions", { action, confirmed: asked.confirmation.covers }));
    });
  const actOnDialog = async (what: string) => {
    const { rows } = await api<QueueView>("queue");
    const row = rows.find((each) => each.project === RUNS_IN && each.art === "dialog" && each.state === "open");
    return act({ do: what, order: row?.id, seen: row?.seen });
  };
  const reads = [
    ...READS,
    `orders/history?id=${landed.orderId}`,
    `run?run=${landed.id}`,
    `run/diff?run=${landed.id}&commit=${landed.head?.commit}`,
    `run/transcript?run=${landed.id}&job=${job}&offset=0`,
    `release?release=${release}`,
    ...["projects/status-file", "setup/forge"].map((path) => `${path}?project=${project}`),
  ];
  return {
    ...Object.fromEntries(reads.map((path) => [`GET ${path.replace(/\?.*/, "")}`, read(path)])),
    "POST orders/edit": (round) => timed(() => changeSomething(home, api, round)),
    "POST orders/create": (round) => post("orders/create", { project, title: `Trim the bundle, ${round}` }),
    "POST orders/reorder"(round) {
      const own = home.parked.filter((order) => order.project === project);
      const alike = PRIOS.map((prio) => own.filter((order) => order.prio === prio)).find(({ length }) => length > 1);
      const [id, other] = alike?.map(idOf) ?? [];
      return post("orders/reorder", { id, other, where: round % 2 ? "before" : "after" });
    },
    async "POST orders/triage, most of the queue"() {
      const held = holdAll();
      const time = await timed(() => held);
      await api("orders/undo", await held);
      return time;
    },
    "POST orders/undo, most of the queue": async () => post("orders/undo", await holdAll()),
    "POST attachments": (round) => post("attachments", { name: "a.log", base64: btoa(`${round}\n`.repeat(500_000)) }),
    "POST projects/scan": () => post("projects/scan", {}),
    "POST projects/weigh": (round) => post("projects/weigh", { project, weight: round % 2 ? "high" : "normal" }),
    "POST inbox/import/preview": (round) => post("inbox/import/preview", toImport(round)),
    async "POST inbox/import"(round) {
      const { fingerprint } = await api<{ fingerprint: string }>("inbox/import/preview", toImport(round));
      return post("inbox/import", { ...toImport(round), seen: fingerprint });
    },
    "POST inbox/convert": (round) =>
      post("inbox/convert", { id: round + 1, project, title: `Mail ${round}`, body: "" }),
    "POST inbox/dismiss, every note": (round) => post("inbox/dismiss", { ids: home.notes, dismissed: round % 2 === 0 }),
    "POST today/read": (round) =>
      post("today/read", { changes: [{ run: landed.id, live: true }], read: round % 2 === 0 }),
    "POST drafts": (round) =>
      post("drafts", { key: draftKey.setupFolder, value: `~/${round}`, base: null, seen: 0, tab: "a", count: round }),
    "POST actions, a cycle": () => act({ do: "cycle" }),
    "POST actions, a revert": () => act({ do: "revert", order: landed.orderId }),
    "POST actions, a refinement": () => actOnDialog("refine"),
    "POST actions, a start": () => actOnDialog("start"),
    "POST devices/code, pair and devices/revoke": () =>
      timed(async () => {
        await api("pair", {}, (await api<{ code: string }>("devices/code", {})).code);
        const [device] = (await api<{ devices: object[] }>("devices")).devices;
        await api("devices/revoke", device);
      }),
    "POST settings/fields": (round) =>
      post("settings/fields", {
        edits: [{ key: "dispatch.rounds", was: round ? String(round + 1) : "", value: String(round + 2) }],
      }),
    async "POST settings/file"(round) {
      const { file } = await api<SettingsView>("settings");
      return post("settings/file", { ...file, text: `${file?.text}# ${round}\n` });
    },
    "POST setup/repos": (round) =>
      post("setup/repos", { repos: [{ name: project, include: true, setup: `echo ${round}`, check: "true" }] }),
    async "POST inbox/channels"(round) {
      const seen = await api<object>("inbox/channels");
      return post("inbox/channels", { seen, wanted: { ...seen, gap: `${round + 1}m` } });
    },
  };
}
