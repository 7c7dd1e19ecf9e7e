import { renderUnicodeCompact } from "uqr";
import { createPairingCode, listDevices, revokeDevice } from "@/lib/devices";
import { runningUrl } from "@/lib/launch";
import { formatTime } from "@/lib/text";
import { print, printIfJsonOrEmpty, printJson, printMessage, printTable, styled } from "./output";
import { openForCommand, openWithoutConfig } from "./session";

export function pair(options: { list?: boolean; revoke?: number; json?: boolean }): void {
  if (options.list) list(options);
  // Locking a lost phone out works with a broken config too.
  else if (options.revoke !== undefined) print(`Revoked: ${revokeDevice(openWithoutConfig(), options.revoke).name}.`);
  else showCode(options);
}

function showCode(options: { json?: boolean }): void {
  const chief = openForCommand();
  const pairing = createPairingCode(chief);
  if (options.json) printJson(pairing);
  else {
    // The blocks are the light squares, so the colours are set whatever the terminal's theme.
    for (const line of renderUnicodeCompact(pairing.link, { border: 2 }).split("\n"))
      console.log(styled(["whiteBright", "bgBlack"], line));
    print(pairing.link);
    const until = formatTime(pairing.expiresAt, chief.now());
    printMessage(`Scan this with the phone's camera, or type ${pairing.code} there. It works once, until ${until}.`);
  }
  if (!runningUrl(chief.home)) printMessage("Chief is not running. Start it with `chief start` before you scan.");
}

function list(options: { json?: boolean }): void {
  const chief = openWithoutConfig();
  const devices = listDevices(chief).map(({ keyHash: _, ...device }) => device);
  if (printIfJsonOrEmpty(devices, options, "No device is paired.")) return;
  const time = (at: number) => formatTime(at, chief.now());
  printTable(
    ["ID", "DEVICE", "PAIRED", "LAST SEEN"],
    devices.map(({ id, name, pairedAt, seenAt }) => [String(id), name, time(pairedAt), time(seenAt)]),
  );
}
