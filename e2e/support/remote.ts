import { join } from "node:path";

/** Gives a repo an origin, and a way to push to that from another clone. */
export function withRemote(w, repo) {
  const remote = join(w.dir, "remote.git");
  const clone = join(w.dir, "clone");
  w.git(w.dir, "init", "-q", "--bare", "-b", "main", remote);
  w.git(repo, "remote", "add", "origin", remote);
  w.git(repo, "push", "-qu", "origin", "main");
  w.git(w.dir, "clone", "-q", remote, clone);
  const pushFromElsewhere = (files, message) => {
    w.commit(clone, files, message);
    w.git(clone, "push", "-q");
  };
  return { remote, clone, pushFromElsewhere };
}
