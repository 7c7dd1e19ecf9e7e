import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { type Home, readDraftsKey } from "@/lib/home";
import { isSettingsDraft } from "@/lib/types";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const keyFor = (home: Home, use: string) => createHmac("sha256", readDraftsKey(home)).update(use).digest();

/** What a signed-in page encrypts its outbox with, and never stores. It opens nothing in the database. */
export function outboxKey(home: Home): string {
  return keyFor(home, "outbox").toString("base64");
}

/** A draft's value as the database holds it. Settings are encrypted, as the database is copied to where the config is not. */
export function seal(home: Home, key: string, value: unknown): unknown {
  if (value === null || !isSettingsDraft(key)) return value;
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, keyFor(home, "database"), nonce);
  const text = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
  return { sealed: Buffer.concat([nonce, cipher.getAuthTag(), text]).toString("base64") };
}

/** Null for one that was sealed with another key, as in a backup from another machine. */
export function unseal(home: Home, stored: unknown): unknown {
  const sealed = (stored as { sealed?: unknown } | null)?.sealed;
  if (typeof sealed !== "string") return stored;
  const [key, bytes] = [keyFor(home, "database"), Buffer.from(sealed, "base64")];
  try {
    const cipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
    cipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return JSON.parse(
      Buffer.concat([cipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), cipher.final()]).toString(),
    );
  } catch {
    return null;
  }
}
