import { readSecret, secretSource } from "@/lib/config";
import { ChiefError, messageOf } from "@/lib/errors";
import { maskSecrets } from "@/lib/process";
import { type Chief, exclusively, writeFact } from "@/lib/store";
import { clip, MINUTE } from "@/lib/text";
import { lastCheck, mailSettingsHash } from "./status";

/** A wrong password that is tried every two minutes gets the account locked. */
const AFTER_BAD_LOGIN = 30 * MINUTE;
const LONGEST_LOOK = 2 * MINUTE;

/** Reads the mail folder if there is one and a check is due, or `immediate`. Returns what went wrong. */
export async function checkMail(
  chief: Chief,
  { immediate, signal }: { immediate: boolean; signal: AbortSignal },
): Promise<string | null> {
  const { mail } = chief.config();
  const last = lastCheck(chief, mail);
  if (!mail || (!immediate && last && last.at <= chief.now() && chief.now() < last.nextAt)) return null;

  return exclusively(chief.home, "mail", signal, async () => {
    const cut = new AbortController();
    const stop = () => cut.abort();
    const timer = setTimeout(stop, LONGEST_LOOK);
    signal.addEventListener("abort", stop);
    let password: string | undefined;
    let result: { pause: number; problem: string | null };
    try {
      password = await readSecret(chief, secretSource(mail), cut.signal);
      const { readFolder } = await import("./imap");
      const { more } = await readFolder(chief, mail, password, cut.signal);
      result = { pause: more ? 0 : mail.every, problem: null };
    } catch (error) {
      signal.throwIfAborted();
      const badLogin = password !== undefined && error instanceof ChiefError && error.code === "config";
      const problem = clip(maskSecrets(messageOf(error), password ? [password] : []), 400);
      result = { pause: Math.max(mail.every, badLogin ? AFTER_BAD_LOGIN : 0), problem };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
    }
    const [at, { pause, problem }] = [chief.now(), result];
    writeFact(chief, "mail-check", { settings: mailSettingsHash(mail), at, nextAt: at + pause, problem });
    return problem && `The mail folder was not read. ${problem}`;
  });
}
