import { isDeepStrictEqual } from "node:util";
import { scanProjects } from "@/lib/changes";
import { type Config, editConfig, readConfigText, settingsOf } from "@/lib/config";
import { clearDraftIf } from "@/lib/drafts";
import { ChiefError } from "@/lib/errors";
import { covers } from "@/lib/orders";
import { discoverProjects, type FoundProject } from "@/lib/projects";
import { loadWorld, type World } from "@/lib/queue";
import { type Chief, recordEvent } from "@/lib/store";
import { draftKey } from "@/lib/types";
import { fieldsOf, fromText, pathOf, writtenValues } from "./values";

/** The orders that are approved, or were started, under the settings in `world`. */
export function consentedOrders(world: World) {
  return world.queue.flatMap(({ order }) => {
    const consent = order.approval ?? world.runs.get(order.id)?.covers;
    return consent ? { order, consent } : [];
  });
}

/** Makes a change to the config and looks for projects again. Returns the orders whose approval it voids. */
export async function changeSettings(chief: Chief, change: () => void): Promise<{ voided: string[] }> {
  const before = loadWorld(chief);
  change();
  const config = chief.config();
  const voided = consentedOrders(before)
    .filter(({ order, consent }) => before.configProblem || covers(consent, order, before.config))
    .filter(({ order, consent }) => !covers(consent, order, config));
  recordEvent(chief, { actor: chief.actor, type: "settings-changed" });
  const changed = discoverProjects(config, chief.home).filter((found) => needsScan(found, before, config));
  await scanProjects(chief, (name) => changed.some((found) => found.name === name));
  return { voided: voided.map(({ order }) => order.id) };
}

/** Reading a repo starts git, so a save reads only those on which it may have a bearing. */
function needsScan({ name, path, problem }: FoundProject, before: World, config: Config): boolean {
  const last = before.projects.get(name);
  if (before.configProblem || problem || last?.path !== path || last.problem) return true;
  return !isDeepStrictEqual(settingsOf(before.config, name), settingsOf(config, name));
}

/** Saves a form's fields, all or none. `was` is what the form showed, so a stale tab overwrites nothing. */
export function saveFields(
  chief: Chief,
  project: string | undefined,
  edits: { key: string; was: string; value: string }[],
) {
  return changeSettings(chief, () => {
    const written = writtenValues(readConfigText(chief.home).text, project);
    const changes = edits.map(({ key, was, value }) => {
      const field = fieldsOf(project).find((each) => each.key === key);
      if (!field) throw new ChiefError("invalid", `The form has no setting "${key}". Nothing was saved.`);
      if (written[key] !== was) {
        throw new ChiefError(
          "stale",
          `"${field.label}" was changed elsewhere while you edited it, so nothing was saved. Discard your edit to see it.`,
        );
      }
      return { path: pathOf(project, key), value: fromText(field, value) };
    });
    try {
      editConfig(chief.home, changes);
      clearDraftIf(chief, draftKey.settings(project), (draft) =>
        Object.entries(draft).every(([name, { value }]) =>
          edits.some((edit) => edit.key === name && edit.value === value),
        ),
      );
    } catch (error) {
      throw error instanceof ChiefError && error.code === "config" ? inFormsWords(error, project) : error;
    }
  });
}

/** The config names a line and a key, but the line is of a file that was never written, and the form has labels. */
function inFormsWords({ message }: ChiefError, project: string | undefined): ChiefError {
  let text = message.replace(/^config\.yaml, line \d+: /gm, "\0");
  for (const { key, label, kind } of fieldsOf(project)) {
    const path = `\0${pathOf(project, key).join(".")}`;
    text = text.replaceAll(`${path}:`, `${label}:`);
    const item = kind === "services" ? "Service" : kind === "probes" ? "Probe" : `${label}, item`;
    const named = (rest: string) =>
      kind === "variables"
        ? `${label}, ${rest}`
        : rest.replace(
            /^(\d+)\.?(\w*)/,
            (_, at, part) => `${item} ${Number(at) + 1}${part && `, ${part === "run" ? "command" : part}`}`,
          );
    text = text.split(`${path}.`).reduce((all, rest) => all + named(rest));
  }
  return new ChiefError("invalid", `${text.replaceAll("\0", "")} Nothing was saved.`);
}
