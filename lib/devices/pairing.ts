import { randomInt } from "node:crypto";
import { ChiefError } from "@/lib/errors";
import { type Chief, readFact, writeFact } from "@/lib/store";
import { MINUTE } from "@/lib/text";
import { addDevice, hashOf } from "./devices";

const CODE_LIFE = 10 * MINUTE;

/** Crockford's base 32, which is safe to type. Twelve of these are 60 bits: too many to try while a code lasts. */
const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

export interface PairingCode {
  code: string;
  /** The code is in the fragment, which neither a proxy's log nor a link preview's request holds. */
  link: string;
  expiresAt: number;
}

function codeHash(chief: Chief, typed: string): string {
  const code = typed.toUpperCase().replace(/[\s-]/g, "").replace(/O/g, "0").replace(/[IL]/g, "1");
  return hashOf(chief, `code ${code}`);
}

function openCodes(chief: Chief) {
  return (readFact(chief, "pairing-codes") ?? []).filter(({ expiresAt }) => chief.now() < expiresAt);
}

export function createPairingCode(chief: Chief): PairingCode {
  const { publicUrl } = chief.config();
  if (!publicUrl) {
    throw new ChiefError(
      "refused",
      "A phone needs an https address that forwards to Chief. Set it as `publicUrl` in config.yaml or under Settings, then pair again.",
    );
  }
  const group = () => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
  const code = [group(), group(), group()].join("-");
  const expiresAt = chief.now() + CODE_LIFE;
  chief.write(() =>
    writeFact(chief, "pairing-codes", [...openCodes(chief), { hash: codeHash(chief, code), expiresAt }]),
  );
  return { code, link: `${publicUrl}/pair#${code}`, expiresAt };
}

export function isOpenCode(chief: Chief, typed: string): boolean {
  const wanted = codeHash(chief, typed);
  return openCodes(chief).some(({ hash }) => hash === wanted);
}

/** When each unused code expires, by which a screen knows whether the one that it shows still works. */
export function openCodeExpiries(chief: Chief): number[] {
  return openCodes(chief).map(({ expiresAt }) => expiresAt);
}

/** Uses the code up, and returns the new device's key. Null if the code is wrong, used or expired. */
export function redeemCode(chief: Chief, typed: string, deviceName: string): string | null {
  return chief.write(() => {
    if (!isOpenCode(chief, typed)) return null;
    const used = codeHash(chief, typed);
    writeFact(
      chief,
      "pairing-codes",
      openCodes(chief).filter(({ hash }) => hash !== used),
    );
    return addDevice(chief, deviceName);
  });
}
