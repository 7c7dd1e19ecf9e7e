import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { DAY } from "@/lib/text/duration";
import { makeScratch } from "@/test/scratch";
import { dayAt, localZone, momentOn } from "./zone";

afterEach(() => void vi.unstubAllEnvs());

test.each(["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Pacific/Kiritimati", "UTC"])(
  "a year in %s is as a process in that zone has it, whichever zone asks",
  (zone) => {
    const first = Date.UTC(2030, 0, 1) / DAY;
    const times = Array.from({ length: 365 }, (_, n) => [0, 150, 1410].map((minutes) => [n, minutes])).flat();
    vi.stubEnv("TZ", zone);
    const moments = times.map(([n, minutes]) => new Date(2030, 0, 1 + n, 0, minutes).getTime());
    expect(localZone()).toBe(zone);
    expect(times.map(([n, minutes]) => momentOn(first + n, minutes))).toEqual(moments);
    vi.stubEnv("TZ", "Asia/Tokyo");
    expect(times.map(([n, minutes]) => momentOn(first + n, minutes, zone))).toEqual(moments);
    expect(moments.map((at) => dayAt(at, zone) - first)).toEqual(times.map(([n]) => n));
  },
);

test.runIf(process.platform === "linux").each([
  [undefined, "Europe/Berlin 1 Asia/Tokyo 9"],
  ["UTC", "UTC 0 UTC 0"],
])("a running process with TZ %s meets a change of the machine's zone", (TZ, said) => {
  const { dir, remove } = makeScratch();
  onTestFinished(remove);
  const [etc, program] = [join(dir, "etc"), join(dir, "travel.cjs")];
  mkdirSync(etc);
  symlinkSync("/usr/share/zoneinfo/Europe/Berlin", join(etc, "localtime"));
  const contents = `
    import { rmSync, symlinkSync } from "node:fs";
    import { followMachineZone, localZone } from "./zone";
    const look = () => followMachineZone() ?? [localZone(), new Date(0).getHours()];
    const before = look();
    rmSync(${JSON.stringify(join(etc, "localtime"))});
    symlinkSync("/usr/share/zoneinfo/Asia/Tokyo", ${JSON.stringify(join(etc, "localtime"))});
    console.log([...before, ...look()].join(" "));`;
  buildSync({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, platform: "node", outfile: program });
  const ownEtc = ["--ro-bind", "/", "/", "--bind", dir, dir, "--bind", etc, "/etc"];
  const env = { PATH: process.env.PATH, TZ };
  expect(execFileSync("bwrap", [...ownEtc, process.execPath, program], { env, encoding: "utf8" }).trim()).toBe(said);
});
