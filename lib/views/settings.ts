import { readConfigText, settingsOf } from "@/lib/config";
import { listDevices } from "@/lib/devices";
import { messageOf } from "@/lib/errors";
import { consentedOrders, writtenValues } from "@/lib/settings";
import type { Chief } from "@/lib/store";
import { currentWorld } from "./version";

export type SettingsView = ReturnType<typeof readSettings>;

/** The config file, and while it is sound the values of the general form or of one project's. */
export function readSettings(chief: Chief, project?: string) {
  const world = currentWorld(chief);
  const known = {
    path: chief.home.config,
    projects: [...world.projects.keys()],
    agents: Object.keys(world.config.agents),
    usesDevices: world.config.publicUrl !== undefined || listDevices(chief).length > 0,
  };
  let file: ReturnType<typeof readConfigText> | null = null;
  try {
    file = readConfigText(chief.home);
    const settings = settingsOf(chief.config(), project ?? "");
    const form = {
      values: writtenValues(file.text, project),
      suggested: world.projects.get(project ?? "")?.suggested ?? null,
      ships: { deploys: settings.deploy !== undefined, pushes: settings.push },
      approved: consentedOrders(world).filter(({ order }) => order.project === project).length,
    };
    return { ...known, file, form, problem: null };
  } catch (error) {
    return { ...known, file, form: null, problem: messageOf(error) };
  }
}
