import { statSync } from "node:fs";
import { draftsVersion } from "@/lib/drafts";
import { loadWorld, type World } from "@/lib/queue";
import { type Chief, dataVersion, dispatcherPresence } from "@/lib/store";
import { MINUTE } from "@/lib/text";

/** Changes whenever a screen might: with any write but typing, the config file, the dispatcher's life, and the minute. */
export function versionOf(chief: Chief): string {
  const config = statSync(chief.home.config, { throwIfNoEntry: false });
  return [
    process.pid,
    dataVersion(chief),
    // The data version leaves out this connection's own writes. Each write of a draft adds one to both numbers.
    Number(chief.sqlite.prepare("select total_changes()").pluck().get()) - draftsVersion(chief),
    config?.ctimeMs,
    config?.size,
    dispatcherPresence(chief),
    Math.floor(chief.now() / MINUTE),
  ].join("-");
}

/** A page's first data, with the version by which the browser knows whether it is still current. */
export interface Snapshot<Data> {
  version: string;
  data: Data;
}

export function snapshot<Data>(chief: Chief, read: (chief: Chief) => Data): Snapshot<Data> {
  return { version: versionOf(chief), data: read(chief) };
}

/** Reads again only once something has changed. Callers share the result, so they must not change it. */
export function perVersion<Data>(read: (chief: Chief) => Data): (chief: Chief) => Data {
  const latest = new WeakMap<Chief, Snapshot<Data>>();
  return (chief) => {
    const known = latest.get(chief);
    const current = known?.version === versionOf(chief) ? known : snapshot(chief, read);
    latest.set(chief, current);
    return current.data;
  };
}

const sharedWorld = perVersion(loadWorld);

/** The world for reading only: the sidebar, the page and every tab share one until something changes. */
export function currentWorld(chief: Chief): World {
  return { ...sharedWorld(chief), now: chief.now() };
}
