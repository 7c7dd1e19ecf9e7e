import type { Chief } from "@/lib/chief";
import { settingsOf } from "@/lib/config/settings";
import { formatSpan } from "@/lib/config/window";
import { findTodoFiles } from "@/lib/intake/todo";
import { findOrder } from "@/lib/orders/find";
import { viewOrder } from "@/lib/orders/list";
import { likelyFolders } from "@/lib/setup/folders";
import { formatDuration } from "@/lib/text/duration";
import { usd } from "@/lib/text/words";
import { readRehearsals } from "./rehearsal";
import { setsOff } from "./sets-off";
import { currentWorld } from "./world";

export type SetupView = ReturnType<typeof readSetup>;
export type SetupProject = SetupView["projects"][number];

/** What the guided set-up shows. `order` is the first order, once it is written. */
export function readSetup(chief: Chief, order?: string) {
  const world = currentWorld(chief);
  const { config } = world;
  const { window, deadline, approvalDays } = config.dispatch;
  const rehearsalOf = readRehearsals(chief);
  const first = order && findOrder(chief, order) ? viewOrder(chief, order, world) : null;
  return {
    configProblem: world.configProblem,
    folders: likelyFolders(chief),
    projects: [...world.projects.values()].map(({ name, path, problem, suggested }) => {
      const settings = settingsOf(config, name);
      return {
        ...{ name, path, problem, suggested },
        setup: settings.setup ?? null,
        check: settings.check ?? null,
        todoFiles: problem ? [] : findTodoFiles(path),
        rehearsal: rehearsalOf(name),
      };
    }),
    limits: {
      window: window === "always" ? null : formatSpan(window),
      perOrder: usd(config.budget.perOrder),
      deadline: formatDuration(deadline),
      approvalDays,
    },
    order: first && { ...first, setsOff: setsOff(first, world, chief.home.user) },
  };
}
