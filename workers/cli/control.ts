import { listBackups } from "@/db";
import { restoreBackup as restoreHome } from "@/lib/dispatch";
import { ChiefError } from "@/lib/errors";
import { openHome } from "@/lib/home";
import { openBrowser, runningUrl, signInLink } from "@/lib/launch";
import { setPaused } from "@/lib/store";
import { countOf } from "@/lib/text";
import { print, printIfJsonOrEmpty, printMessage, printTable } from "./output";
import { openWithoutConfig } from "./session";

export async function openDashboard(): Promise<void> {
  const home = openHome(process.env);
  const url = runningUrl(home);
  if (!url) throw new ChiefError("refused", "Chief is not running. Start it with `chief start`.");
  const link = signInLink(home, url);
  print(link);
  await openBrowser(link, process.env);
}

/** The stop switch works with a broken config too. */
export function pause(paused: boolean): void {
  setPaused(openWithoutConfig(), paused);
  print(paused ? "Paused. A running stage finishes; nothing more starts, lands or deploys." : "Resumed.");
}

export async function restore(name: string | undefined, options: { json?: boolean }): Promise<void> {
  const backups = listBackups(openHome(process.env));
  if (name === undefined) {
    if (printIfJsonOrEmpty(backups, options, "There is no backup yet. The first cycle of each day makes one.")) return;
    printTable(
      ["size", "backup"],
      backups.map(({ name: each, bytes }) => [`${Math.ceil(bytes / 1024)} KB`, each]),
    );
    return printMessage("Restore one with `chief restore BACKUP`, or the newest with `chief restore latest`.");
  }
  const known = name === "latest" ? backups[0] : backups.find((backup) => backup.name === name);
  const { kept, unapproved } = await restoreHome(process.env, known?.file ?? name);
  print(`Restored ${known?.name ?? name}.${kept ? ` The database as it was is kept in ${kept}.` : ""}`);
  printMessage(
    `Chief is paused, and has voided ${countOf(unapproved, "approval")} in the backup: work may have been done since. Look at the queue, then run \`chief resume\`.`,
  );
}
