import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { expect, onTestFinished, test } from "vitest";
import { clocked, world } from "@/e2e/support/night";
import { runSyncTasks } from "@/lib/dispatch/sync-tasks";
import { raiseQuestion } from "@/lib/questions/raise";
import { sendTest } from "./send";

async function setUp(serverOptions = {}) {
  const [mails, logins] = [[], []];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disableReverseLookup: true,
    disabledCommands: ["STARTTLS"],
    onAuth({ username, password }, _, done) {
      logins.push(username);
      done(password === "right-password" ? null : new Error(`No such password: ${password}`), { user: username });
    },
    async onData(stream, { envelope }, done) {
      mails.push({ ...(await simpleParser(stream)), recipients: envelope.rcptTo.map(({ address }) => address) });
      done();
    },
    ...serverOptions,
  }).on("error", () => {});
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  const { port } = server.server.address();
  const channel = {
    type: "email",
    to: "me@example.com",
    host: "127.0.0.1",
    port,
    user: "chief@example.com",
    passwordCommand: "echo right-password",
  };
  const { chief } = clocked(world({ notify: { channels: [channel] } }), "2030-01-01T12:00");
  return { chief, channel, mails, logins };
}

test("a question arrives as one plain mail, and its text adds no header", async () => {
  const { chief, mails } = await setUp();
  const question = "Größe?\r\nBcc: other@example.com";
  raiseQuestion(
    chief,
    {
      kind: "decision",
      cause: "x",
      project: "shop",
      question,
      context: "<b>One</b>\n.\nTwo",
      recommendation: "Groß.",
      options: [],
    },
    [],
  );
  await runSyncTasks(chief, expect.unreachable);
  await runSyncTasks(chief, expect.unreachable);
  expect(mails).toMatchObject([
    {
      recipients: ["me@example.com"],
      subject: "shop: Größe? Bcc: other@example.com",
      html: false,
      text: expect.stringContaining("<b>One</b>\n.\nTwo\n\nRecommended: Groß."),
    },
  ]);
});

test("a wrong password is reported without being shown", async () => {
  const { chief, channel } = await setUp();
  const { problem } = await sendTest(chief, { ...channel, passwordCommand: "echo wrong-password" });
  expect(problem).toMatch(/Invalid login.*No such password: \[secret\]/);
});

test("no password goes to a server that lacks STARTTLS, or whose certificate is not trusted", async () => {
  const plain = await setUp();
  expect((await sendTest(plain.chief, { ...plain.channel, tls: "starttls" })).problem).toMatch(/STARTTLS/);
  const untrusted = await setUp({ secure: true });
  expect((await sendTest(untrusted.chief, { ...untrusted.channel, tls: "implicit" })).problem).toMatch(/certificate/);
  expect([plain.logins, untrusted.logins]).toEqual([[], []]);
});
