import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { webhook } from "@/e2e/support/hook-server";
import { clocked, world } from "@/e2e/support/night";
import { until } from "@/e2e/support/world";
import { alarmsOf } from "@/lib/dispatch/health";
import { backgroundSyncTasks } from "@/lib/dispatch/sync-tasks";
import { readToken } from "@/lib/home/token";
import { raiseQuestion } from "@/lib/questions/raise";
import { withdrawQuestion } from "@/lib/questions/withdraw";
import { listQuestions, postponeQuestion } from "@/lib/queue/questions";
import { channelsOf } from "./channels";
import { deliverDue } from "./deliver";
import { dueQuestions } from "./due";
import { messageFor } from "./message";
import { desktopCommand } from "./transports/desktop";

async function setUp(time = "2030-01-01T12:00") {
  const hook = await webhook();
  onTestFinished(hook.close);
  const w = world({ notify: { channels: [hook.channel] } });
  const { chief, setTime } = clocked(w, time);
  const ask = (question, more = {}) => {
    const options = [{ key: "retry", label: "Try again", effect: { do: "retry" } }];
    const draft = {
      kind: "crash",
      cause: question,
      project: "shop",
      question,
      context: "",
      recommendation: "Retry.",
      options,
    };
    return raiseQuestion(chief, { ...draft, ...more }, []);
  };
  /** Lets each channel send what is due at that time, and returns what the webhook got. */
  const at = async (now, immediate = false) => {
    setTime(`2030-01-${now}`);
    const before = hook.requests.length;
    const pace = { immediate, signal: new AbortController().signal };
    await Promise.all([...channelsOf(chief.config()).keys()].map((key) => deliverDue(chief, key, pace)));
    return hook
      .bodies()
      .slice(before)
      .map(({ question, more }) => `${question} +${more}`);
  };
  const alarms = () => alarmsOf(chief).flatMap(({ kind, text }) => (kind === "undelivered" ? text : []));
  return { w, hook, chief, setTime, ask, at, alarms };
}

test("a burst is its most urgent question, and later ones wait for the gap", async () => {
  const { hook, chief, ask, at } = await setUp();
  ask("Which font?", { kind: "decision" });
  const crash = ask("Crashed?");
  const [first, second] = listQuestions(chief);
  expect((await Promise.all([at("01T12:01"), at("01T12:01")]))[0]).toEqual(["Crashed? +1"]);
  const link = (id) => `http://127.0.0.1:4747/#question-${id}`;
  expect(hook.bodies()).toEqual([
    { ...first, more: 1, url: link(crash), others: [{ ...second, url: link(second.id) }] },
  ]);

  ask("Again?");
  withdrawQuestion(chief, ask("Gone by then?"));
  postponeQuestion(chief, ask("Put off?"), Date.parse("2030-02-01"));
  expect(await at("01T12:30", true)).toEqual([]);
  expect(await at("01T12:31")).toEqual(["Again? +0"]);
  expect(await at("01T18:00")).toEqual([]);
});

test("only broken production is sent in the quiet hours and inside the gap, and it hides no other question", async () => {
  const { ask, at } = await setUp("2030-01-01T23:00");
  ask("Crashed?");
  expect(await at("01T23:05", true)).toEqual([]);
  for (const question of ["Shop is down?", "Blog is down?"]) {
    ask(question, { breaksProduction: true });
    expect(await at("01T23:05")).toEqual([`${question} +0`]);
  }
  expect(await at("02T06:59")).toEqual([]);
  expect(await at("02T07:00")).toEqual(["Crashed? +0"]);
});

test("the daemon gathers while questions keep coming, for a minute at most, and a command does not", () => {
  const waits = (now, asked, immediate = false) => {
    const unsent = asked.map((seconds, id) => ({ id, askedAt: seconds * 1000, breaksProduction: false }));
    const notify = { gap: 0, quiet: "never" };
    return dueQuestions(unsent, { sentAt: null, failure: null }, notify, { now: now * 1000, immediate }).waitMs > 0;
  };
  expect([waits(1, [0]), waits(10, [0, 8]), waits(14, [0, 8]), waits(61, [0, 60]), waits(1, [0], true)]).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test("a failed message is retried with back-off and is an alarm until it arrives; a sound channel gets it once", async () => {
  const { w, hook, ask, at, alarms } = await setUp();
  const sound = await webhook();
  onTestFinished(sound.close);
  w.configure({ notify: { channels: [hook.channel, sound.channel] } });
  hook.status = 302;
  ask("Crashed?");
  const tries = [];
  for (const time of ["01:00", "01:09", "01:10", "01:29", "01:30"]) tries.push((await at(`01T12:${time}`)).length);
  expect(tries).toEqual([1, 0, 1, 0, 1]);
  expect(alarms()).toEqual([
    expect.stringMatching(/1 question has not reached the webhook at 127.0.0.1:\d+\. It answered HTTP 302\./),
  ]);

  hook.status = 200;
  expect(await at("01T12:01:31", true)).toEqual(["Crashed? +0"]);
  expect([alarms(), await at("01T15:00"), sound.requests.length]).toEqual([[], [], 1]);
});

test("a channel that hangs holds up neither another one nor the shutdown, and is not sent to twice", async () => {
  const { w, hook, chief, setTime, ask, at, alarms } = await setUp();
  const sound = await webhook();
  onTestFinished(sound.close);
  w.configure({ notify: { channels: [hook.channel, sound.channel] } });
  hook.status = null;
  ask("Crashed?");
  setTime("2030-01-01T12:01");
  const errands = backgroundSyncTasks(chief, expect.unreachable);
  errands.start();
  await until(() => sound.requests.length > 0 && hook.requests.length > 0);
  await errands.stop();
  hook.status = 200;
  expect(await at("01T15:00")).toEqual([]);
  expect(alarms()).toEqual([expect.stringContaining("may not have reached")]);
});

test("a token comes from a variable or a command, a login from the address, and no secret is in a message", async () => {
  const { w, hook, chief, ask, at, alarms } = await setUp();
  const use = (channel) => w.configure({ notify: { gap: "0s", channels: [{ ...hook.channel, ...channel }] } });
  use({ tokenEnv: "HOOK" });
  ask("Leaks?", {
    detail: `hook-value-1 ${readToken(chief.home)} ${hook.url}`,
    recommendation: "Rotate hook-value-1.",
  });
  await at("01T12:01");
  expect(alarms()).toEqual([expect.stringContaining("HOOK is not set where Chief runs")]);
  use({ tokenCommand: "echo printed-value; exit 3" });
  await at("01T12:02");
  expect(alarms()).toEqual([expect.stringContaining("password or token exited with 3.")]);

  w.env.HOOK = "hook-value-1";
  use({ tokenEnv: "HOOK" });
  await at("01T12:03");
  use({ tokenCommand: "printf 'from-command\\nnotes'" });
  ask("Second?");
  await at("01T12:04");
  use({ url: hook.url.replace("//", "//me:p%40ss@") });
  await at("01T12:05");
  expect(hook.bodies()[0]).toMatchObject({ detail: "[secret] [secret] [secret]", recommendation: "Rotate [secret]." });
  expect(hook.requests.map(({ headers }) => headers.authorization)).toEqual([
    "Bearer hook-value-1",
    "Bearer from-command",
    `Basic ${btoa("me:p@ss")}`,
  ]);
});

test("a question of no one project is named by its orders", async () => {
  const { chief, ask } = await setUp();
  ask("The builder crashed twice. Try again?", { project: null });
  const [bare] = listQuestions(chief);
  const crash = { ...bare, orders: ["shop/cart"] };
  expect(messageFor(chief, crash, []).title).toBe("shop/cart: The builder crashed twice. Try again?");
  expect(messageFor(chief, bare, [crash]).text).toContain("Also waiting:\n\nshop/cart: The builder crashed");
  expect(messageFor(chief, bare, []).title).toBe("The builder crashed twice. Try again?");
});

test("a message names each question with its cause and its link, and its command works as printed", async () => {
  const { w, chief, ask } = await setUp();
  w.configure({ publicUrl: "https://mac.example.ts.net" });
  ask("Try the\r\nbuild again?", { context: "The builder crashed twice.", detail: "Error: out of memory" });
  ask("Fix the check?", { project: "blog", detail: `${"passed\n".repeat(900)}FAIL feed ${readToken(chief.home)}` });
  const [first, ...others] = listQuestions(chief);
  const { title, text, brief, actions } = messageFor(chief, first, others);
  expect(title).toBe("shop: Try the build again? (and 1 more)");
  expect(text.replace(/passed.*passed/, "…").split("\n\n")).toEqual([
    "Try the build again?",
    "The builder crashed twice.",
    "Error: out of memory",
    "Recommended: Retry.",
    "Options: retry: Try again\nAnswer: https://mac.example.ts.net/#question-1\nIn a terminal: chief needs",
    "Also waiting:",
    "blog: Fix the check?\n… FAIL feed [secret]\nhttps://mac.example.ts.net/#question-2",
  ]);
  expect(brief).toBe("Error: out of memory\nRecommended: Retry.\nAlso: blog: Fix the check?");
  expect(actions.map(({ url }) => url)).toEqual([1, 2].map((id) => `https://mac.example.ts.net/#question-${id}`));
  expect(await w.chief(.../chief (.*)/.exec(text)[1].split(" "))).toContain("Fix the check?");
});

test("a message that must be short gives up causes before names, and counts what it cannot name", async () => {
  const { chief, ask } = await setUp();
  for (let n = 1; n <= 100; n++) ask(`Question ${n}?`, { detail: "A long cause. ".repeat(40) });
  const [first, ...others] = listQuestions(chief);
  const textOf = (count, maxBytes) => messageFor(chief, first, others.slice(0, count), maxBytes).text;
  const named = (text) => text.match(/#question-/g).length;
  expect([named(textOf(99)), named(textOf(40, 4000))]).toEqual([100, 41]);
  const cut = textOf(99, 4000);
  expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(4000);
  expect(cut.endsWith(`… and ${100 - named(cut)} more: http://127.0.0.1:4747/`)).toBe(true);
});

test("the desktop gets the text as arguments, and a machine without a notifier has an alarm", async () => {
  const { w, ask, at, alarms } = await setUp();
  const hostile = '" & (do shell script "x") & "$(x)';
  w.configure({ notify: { channels: [{ type: "desktop" }] } });
  // Nothing but this folder, so that no real notifier is found.
  w.env.PATH = join(w.dir, "bin");
  ask(hostile);
  await at("01T12:01");
  expect(alarms()).toEqual([expect.stringMatching(/This machine has no (notify-send|osascript)\. Add another/)]);

  const notifier = `#!/bin/sh\nprintf '%s\\n' "$@" > '${w.dir}/shown'\n`;
  w.write(w.env.PATH, { "notify-send": notifier, osascript: notifier });
  await at("01T12:02");
  expect(readFileSync(join(w.dir, "shown"), "utf8").split("\n").slice(-3)).toEqual([
    `Chief: shop: ${hostile}`,
    "Recommended: Retry.",
    "",
  ]);
  const message = { title: hostile, brief: "<b>\\n" };
  expect(desktopCommand(message, "darwin").slice(-3)).toEqual(["end run", `Chief: ${hostile}`, "<b>\\n"]);
  expect(desktopCommand(message, "linux").at(-1)).toBe("&lt;b&gt;\\\\n");
});

test.each([
  [{ mail: { host: "h", user: "u", password: "hunter2" } }, /mail\.password: a password does not belong in this file/],
  [{ mail: { host: "h", user: "u" } }, /needs either passwordEnv or passwordCommand/],
  [
    { mail: { host: "imap.example.com", user: "u", passwordEnv: "P", tls: "none" } },
    /only for a server on this machine/,
  ],
  [{ notify: { channels: [{ type: "ntfy", url: "https://ntfy.example.com" }] } }, /ends in the topic/],
  [{ notify: { channels: [{ type: "sms" }] } }, /ntfy, email, webhook or desktop/],
])("the config refuses %j", async (settings, message) => {
  const { w, chief } = await setUp();
  w.configure(settings);
  expect(chief.config).toThrow(message);
  expect(chief.config).not.toThrow("hunter2");
});
