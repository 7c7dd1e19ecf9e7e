import { afterEach, expect, test, vi } from "vitest";
import { DAY } from "@/lib/text/duration";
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
