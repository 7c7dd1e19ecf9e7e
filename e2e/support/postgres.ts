import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { realPath } from "@/lib/home/real-path";

/** The folder of Postgres's server programs. Debian keeps them off the PATH. */
export function postgresBin() {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...versions.map((name) => join(debian, name, "bin"))];
  const initdb = folders.map((folder) => join(folder, "initdb")).find(existsSync);
  if (!initdb)
    throw new Error("These tests need Postgres. Run: sudo apt install postgresql, or: brew install postgresql");
  return dirname(realPath(initdb));
}

/** A script that starts a new Postgres on `$PORT` as a daemon, with the user `app` and the database `test`. */
export const postgresScript = ({ data = "$TMPDIR/pg", options = "" } = {}) => `#!/bin/sh
set -e
PATH='${postgresBin()}':$PATH
initdb --no-sync -D "${data}" -U app -A trust >/dev/null
pg_ctl -D "${data}" -o "-p $PORT -k $TMPDIR -F ${options}" -w start
createdb -h localhost -p "$PORT" -U app test
`;

/** Runs SQL in `$DATABASE_URL`, and prints the bare rows. */
export const psql = (sql) => `'${postgresBin()}/psql' "$DATABASE_URL" -XAtq -c "${sql}"`;
