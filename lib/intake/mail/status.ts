import { createHash } from "node:crypto";
import type { MailConfig } from "@/lib/config";
import { type Chief, readFact } from "@/lib/store";

export function mailSettingsHash(mail: MailConfig): string {
  return createHash("sha256").update(JSON.stringify(mail)).digest("hex").slice(0, 12);
}

/** The last look into the mail folder, if it was made with these settings. */
export function lastCheck(chief: Chief, mail: MailConfig | undefined) {
  const check = readFact(chief, "mail-check");
  return mail && check?.settings === mailSettingsHash(mail) ? check : null;
}
