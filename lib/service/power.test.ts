import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { makeScratch } from "@/test/scratch";
import { keepAwake, onBattery, suppliesOnBattery } from "./power";

let scratch: ReturnType<typeof makeScratch>;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

test.each([
  ["Now drawing from 'Battery Power'", true],
  ["Now drawing from 'AC Power'", false],
  ["", null],
])("pmset saying %j means %s", async (output, expected) => {
  scratch.write(scratch.dir, { pmset: `#!/bin/sh\necho "${output}"` });
  expect(await onBattery("darwin", { PATH: scratch.dir })).toBe(expected);
});

const battery = (status) => ({ "BAT0/type": "Battery\n", "BAT0/status": `${status}\n` });
const mains = (online) => ({ "AC/type": "Mains\n", "AC/online": `${online}\n` });

test.each([
  ["an unplugged laptop", { ...battery("Discharging"), ...mains(0) }, true],
  ["a laptop held at its charge limit", { ...battery("Discharging"), ...mains(1) }, false],
  ["a charging laptop", battery("Charging"), false],
  ["a desktop with a wireless mouse", { ...battery("Discharging"), "BAT0/scope": "Device\n" }, null],
  ["a container", {}, null],
])("Linux on %s", (_, files, expected) => {
  scratch.write(join(scratch.dir, "supplies"), files);
  expect(suppliesOnBattery(join(scratch.dir, "supplies"))).toBe(expected);
});

test("a Mac is held awake by one caffeinate that watches this process, until that is no longer wanted", async () => {
  const log = join(scratch.dir, "caffeinate.log");
  scratch.write(scratch.dir, { caffeinate: '#!/bin/sh\necho "$$ $*" >> "$0.log"\nexec /bin/sleep 120' });
  keepAwake("linux", { PATH: scratch.dir }).set(true);
  const awake = keepAwake("darwin", { PATH: scratch.dir });
  awake.set(true);
  awake.set(true);
  await expect.poll(() => existsSync(log) && readFileSync(log, "utf8"), { timeout: 60_000 }).toContain("\n");
  const pid = Number.parseInt(readFileSync(log, "utf8"), 10);

  awake.set(false);
  await expect.poll(() => spawnSync("ps", ["-p", String(pid)]).status, { timeout: 60_000 }).toBe(1);
  expect(readFileSync(log, "utf8")).toBe(`${pid} -s -w ${process.pid}\n`);
});
