import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { prepareDatabase } from "@/db/migrate";
import { Dispatcher } from "@/lib/dispatch/dispatcher";
import { openHome } from "@/lib/home/paths";
import { openChief } from "@/lib/store/chief";
import { MINUTE } from "@/lib/text/duration";
import { makeWorld } from "./world";

// A world's commands run in UTC, and Chief in this process must mean the same hours by a night.
process.env.TZ = "UTC";

/** A window that opens in about six hours, so that no night begins or ends during a test on the real clock. */
export function distantWindow() {
  const hour = new Date().getUTCHours();
  return `${(hour + 6) % 24}:00-${(hour + 12) % 24}:00`;
}

/** A world that is removed when the test ends. */
export function world(settings = {}, options = {}) {
  const made = makeWorld(settings, options);
  onTestFinished(made.remove);
  return made;
}

/** The same for tests of the CLI itself, of kills and of upgrades: each command is a process of its own. */
export const processWorld = (settings = {}) => world(settings, { ownProcesses: true });

/** A web server on loopback that serves `<world>/site`, and the settings of a project that deploys to it. */
export async function site(w) {
  const root = join(w.dir, "site");
  const log = join(w.dir, "deploys.log");
  w.write(w.dir, { "deploys.log": "" });
  const server = createServer((request, response) => {
    const [status, text] = web.intercept?.(request.url) ?? [];
    if (status) return response.writeHead(status).end(text);
    try {
      response.end(readFileSync(join(root, decodeURIComponent(request.url))));
    } catch {
      response.writeHead(404).end("not found");
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const note = (what) => `echo "${what} $CHIEF_PROJECT $CHIEF_COMMIT" >> '${log}'`;
  const publish = `mkdir -p "${root}/$CHIEF_PROJECT" && cp -R * "${root}/$CHIEF_PROJECT" && echo "$CHIEF_COMMIT" > "${root}/$CHIEF_PROJECT/version"`;

  const web = {
    url,
    root,
    /** Set it to answer a path with `[status, text]` in place of the file. */
    intercept: undefined,
    note,
    publish,
    /** A project whose first commit is live. */
    project(name, settings = {}, files = undefined) {
      const shipping = {
        deploy: `${note("deploy")} && ${publish}`,
        rollback: `${note("rollback")} && ${publish}`,
        acceptWithin: "1s",
        accept: [{ url: `${url}/${name}/version`, contains: "{commit}" }],
      };
      const path = w.project(name, { ...shipping, ...settings }, files);
      w.write(root, { [`${name}/version`]: w.git(path, "rev-parse", "HEAD") });
      return path;
    },
    served: async (path) => (await (await fetch(`${url}/${path}`)).text()).trim(),
    /** The commits that were deployed, or rolled back to, in order. */
    log: (what = "deploy") =>
      readFileSync(log, "utf8")
        .split("\n")
        .filter((line) => line.startsWith(what))
        .map((line) => line.split(" ").at(-1)),
  };
  return web;
}

/** Chief in this process, on a clock that the test sets. `tick` is one call of the schedule. */
export function clocked(w, time) {
  let now = new Date(time).getTime();
  prepareDatabase(openHome(w.env));
  const chief = openChief(w.env, "cli", () => now);
  onTestFinished(() => chief.sqlite.close());
  const setTime = (to) => {
    now = new Date(to).getTime();
  };
  const tick = async (at = now) => {
    setTime(at);
    const warn = (message) => {
      throw new Error(message);
    };
    const dispatcher = new Dispatcher(chief, {
      scheduled: true,
      signal: new AbortController().signal,
      until: () => true,
      warn,
    });
    dispatcher.tick();
    await dispatcher.serve();
  };
  return { chief, setTime, tick };
}

/** Ticks every five minutes, from the clock's time on. */
export async function pass({ chief, tick }, span) {
  for (const end = chief.now() + span; chief.now() < end; ) await tick(chief.now() + 5 * MINUTE);
}
