import { createHmac, randomBytes } from "node:crypto";
import { ChiefError } from "@/lib/errors";
import { readToken } from "@/lib/home";
import { type Chief, type Device, readFact, recordEvent, refusePendingActions, writeFact } from "@/lib/store";
import { HOUR } from "@/lib/text";

/** What is stored of a secret. It depends on the token, so deleting that signs every device out. */
export function hashOf(chief: Chief, secret: string): string {
  return createHmac("sha256", readToken(chief.home)).update(secret).digest("hex");
}

const tokenHash = (chief: Chief) => hashOf(chief, "");

/** The devices that are signed in, oldest first. */
export function listDevices(chief: Chief): Device[] {
  const stored = readFact(chief, "devices");
  return stored?.tokenHash === tokenHash(chief) ? stored.paired : [];
}

function saveDevices(chief: Chief, paired: Device[]): void {
  // An id is never used twice, so a repeated revoke cannot hit another device.
  const lastId = Math.max(readFact(chief, "devices")?.lastId ?? 0, ...paired.map(({ id }) => id));
  writeFact(chief, "devices", { tokenHash: tokenHash(chief), lastId, paired });
}

/** Returns the device's key, which is not stored. Call it inside a transaction. */
export function addDevice(chief: Chief, name: string): string {
  const key = randomBytes(32).toString("base64url");
  const id = (readFact(chief, "devices")?.lastId ?? 0) + 1;
  const device = { id, name, keyHash: hashOf(chief, key), pairedAt: chief.now(), seenAt: chief.now() };
  saveDevices(chief, [...listDevices(chief), device]);
  recordEvent(chief, { actor: chief.actor, type: "device-paired", data: { device: id, name } });
  return key;
}

export function deviceWithKey(chief: Chief, key: string): Device | undefined {
  const keyHash = hashOf(chief, key);
  return listDevices(chief).find((device) => device.keyHash === keyHash);
}

/** At most once an hour, as each write makes every open page fetch again. */
export function recordSeen(chief: Chief, { id, seenAt }: Device): void {
  if (Math.abs(chief.now() - seenAt) < HOUR) return;
  const seen = (device: Device) => (device.id === id ? { ...device, seenAt: chief.now() } : device);
  chief.write(() => saveDevices(chief, listDevices(chief).map(seen)));
}

const SIGNED_OUT = "The device that asked for it was signed out.";

/** Passes for a request that came from no paired device. */
export function refuseSignedOutDevice(chief: Chief, id: number | null): void {
  if (id !== null && !listDevices(chief).some((device) => device.id === id))
    throw new ChiefError("refused", SIGNED_OUT);
}

/** What it has asked for and is not done yet ends too, and so do unused codes, as it may have made one. */
export function revokeDevice(chief: Chief, id: number): Device {
  return chief.write(() => {
    const devices = listDevices(chief);
    const device = devices.find((each) => each.id === id);
    if (!device) throw new ChiefError("not-found", `No device ${id} is paired. \`chief pair --list\` lists them.`);
    saveDevices(
      chief,
      devices.filter((each) => each !== device),
    );
    writeFact(chief, "pairing-codes", null);
    refusePendingActions(chief, SIGNED_OUT, { device: id });
    recordEvent(chief, { actor: chief.actor, type: "device-revoked", data: { device: id, name: device.name } });
    return device;
  });
}

export function revokeAllDevices(chief: Chief): void {
  for (const { id } of listDevices(chief)) revokeDevice(chief, id);
  writeFact(chief, "pairing-codes", null);
}
