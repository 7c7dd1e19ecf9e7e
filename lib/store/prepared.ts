import type { Chief } from "./chief";

/** A query that is built once for each connection. Building one takes Drizzle longer than SQLite takes to answer it. */
export function prepared<Query>(build: (db: Chief["db"]) => Query): (chief: Chief) => Query {
  const built = new WeakMap<Chief["db"], Query>();
  return ({ db }) => {
    const query = built.get(db) ?? build(db);
    built.set(db, query);
    return query;
  };
}
