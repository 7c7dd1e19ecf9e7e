import jsQR from "jsqr";
import { expect, test } from "vitest";
import { deviceWithKey } from "@/lib/devices/devices";
import { createPairingCode, redeemCode } from "@/lib/devices/pairing";
import { clocked, world } from "./support/night";
import { recipe } from "./support/recipes";

const { publicUrl } = recipe("The phone");

/** Reads a QR code off a terminal, where each character is two squares and a block is light. */
function scan(lines) {
  const rows = lines.flatMap((line) => ["█▀", "█▄"].map((light) => [...line].map((sign) => light.includes(sign))));
  const grow = (items) => items.flatMap((item) => Array(4).fill(item));
  const pixels = grow(rows).flatMap((row) => grow(grow(row)).map((light) => (light ? 255 : 0)));
  return jsQR(Uint8ClampedArray.from(pixels), rows[0].length * 4, rows.length * 4)?.data;
}

test("chief pair prints a QR code of its link, and lists and revokes devices", async () => {
  const w = world({ publicUrl: `${publicUrl}/` });
  const lines = (await w.chief("pair")).trimEnd().split("\n");
  const link = lines.pop();
  expect(link).toMatch(/^https:\/\/mac\.example\.ts\.net\/pair#\w{4}-\w{4}-\w{4}$/);
  expect(scan(lines)).toBe(link);

  const { chief } = clocked(w, Date.now());
  const key = redeemCode(chief, link.split("#")[1], "iPhone, Safari");
  expect(await w.chief("pair", "--list")).toMatch(/^1 +iPhone, Safari/m);
  expect(chief.sqlite.serialize().includes(key)).toBe(false);

  const madeByIt = createPairingCode(chief).code;
  expect(await w.chief("pair", "--revoke", 1)).toBe("Revoked: iPhone, Safari.\n");
  expect([deviceWithKey(chief, key), redeemCode(chief, madeByIt, "Another")]).toEqual([undefined, null]);
  redeemCode(chief, createPairingCode(chief).code, "Android, Chrome");
  expect((await w.run(["pair", "--revoke", "1"])).stderr).toContain("No device 1 is paired.");
});

test("a code expires after ten minutes", () => {
  const { chief, setTime } = clocked(world({ publicUrl }), "2030-01-01T12:00");
  const [first, second] = [createPairingCode(chief), createPairingCode(chief)];
  setTime("2030-01-01T12:09:59");
  expect(redeemCode(chief, first.code, "In time")).toEqual(expect.any(String));
  setTime("2030-01-01T12:10");
  expect(redeemCode(chief, second.code, "Late")).toBeNull();
});

test("a restored backup does not let a revoked device back in", async () => {
  const w = world({ publicUrl });
  const { chief } = clocked(w, Date.now());
  redeemCode(chief, createPairingCode(chief).code, "Lost");
  chief.sqlite.close();
  await w.chief("dispatch");
  await w.chief("pair", "--revoke", 1);
  await w.chief("restore", "latest");
  expect(await w.json("pair", "--list")).toEqual([]);
});

test.each([
  [undefined, {}, /Set it as `publicUrl`/],
  ["http://mac.example.ts.net", {}, /publicUrl: expected an https address/],
  ["https://example.com/chief", {}, /without a path/],
  [publicUrl, { CLAUDECODE: "1" }, /is for the owner/],
])("with publicUrl %s and the variables %j there is no code", async (url, env, reason) => {
  const { code, stdout, stderr } = await world({ publicUrl: url }).run(["pair"], { env });
  expect([code > 0, stdout, stderr]).toEqual([true, "", expect.stringMatching(reason)]);
});
