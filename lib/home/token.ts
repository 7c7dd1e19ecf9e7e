import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { ChiefError, errorCode } from "@/lib/errors";
import type { Home } from "./paths";

/** Says that the token was never in a cookie. */
const privateMark = (home: Home) => `${home.token}.private`;

/**
 * 0.1.0 kept the token in a cookie, which browsers have sent to other ports and go on sending. So a token from then is
 * replaced, once. Returns whether it was.
 */
export function replaceExposedToken(home: Home): boolean {
  if (existsSync(privateMark(home)) || !existsSync(home.token)) return false;
  rmSync(home.token);
  readToken(home);
  return true;
}

/** The secret that signs a browser or a script in. Made on first use. */
export function readToken(home: Home): string {
  if (!existsSync(home.token)) {
    writeFileSync(privateMark(home), "");
    createToken(home.token);
  }
  const token = readFileSync(home.token, "utf8").trim();
  if (!/^[\w-]{16,}$/.test(token)) {
    throw new ChiefError(
      "storage",
      `${home.token} does not hold a token (16 or more letters, digits, - or _), so no one can sign in. Delete the file, and Chief makes a new one.`,
    );
  }
  return token;
}

/** What drafts of settings are encrypted with. Made on first use, and in no backup. */
export function readDraftsKey(home: Home): string {
  if (!existsSync(home.draftsKey)) createToken(home.draftsKey);
  return readFileSync(home.draftsKey, "utf8");
}

/** A link fails where the name is taken, so racing processes agree on one token and none reads half of it. */
function createToken(file: string): void {
  const draft = `${file}.${randomUUID()}`;
  try {
    writeFileSync(draft, randomBytes(32).toString("hex"), { mode: 0o600, flush: true });
    linkSync(draft, file);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}
