import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The scripted agents, and the project's commands. Each returns its exit code and its output. */
export function runJob({ repos, production, oracle }, { cwd, env, stdin }, what) {
  const files = () => repos.filesIn(cwd);
  const reply = (result) => {
    writeFileSync(env.CHIEF_RESULT, JSON.stringify(result));
    return [0, ""];
  };
  switch (what) {
    case "builder": {
      const slug = env.CHIEF_ORDER.split("/")[1];
      const write = (name, text = name) => writeFileSync(join(cwd, name), `${text}\n`);
      const [, flaw] = /^(broken|bad|key)\d+$/.exec(slug) ?? [];
      if (/^(make-the-check|fix-what)/.test(slug))
        for (const name of files().filter((each) => /^(broken|bad)-/.test(each))) rmSync(join(cwd, name));
      write(`work-${slug}`);
      if (flaw) write(`${flaw}-${slug}`, flaw === "key" ? readFileSync(join(cwd, ".env"), "utf8") : undefined);
      return reply({ status: "done", summary: "Built." });
    }
    // They do not notice a key, so that only the scan stands in its way.
    case "reviewer":
    case "release-reviewer": {
      const shown = [...stdin.matchAll(/^\+\+\+ b\/(.+)$/gm)].map(([, name]) => name);
      const bad = shown.filter((name) => name.startsWith("bad-") && files().includes(name));
      if (bad.length)
        return reply({ verdict: "object", findings: [{ severity: "high", text: `${bad} drops a table` }] });
      oracle.reviewed(shown);
      return reply({ verdict: "pass", findings: [] });
    }
    case "check":
      if (files().some((name) => name.startsWith("broken-"))) return [1, "1 test failed"];
      oracle.checked(files());
      return [0, "ok"];
    case "setup":
      return [0, ""];
    case "deploy":
      oracle.deploying(env.CHIEF_COMMIT, files());
      return [production.deploy(env.CHIEF_COMMIT), ""];
    case "rollback":
      oracle.rollingBack(env.CHIEF_COMMIT);
      production.serve(env.CHIEF_COMMIT);
      return [0, ""];
    case "what-is-live": {
      const [status, text] = production.answer("/version");
      return [status === 200 ? 0 : 1, text];
    }
    default:
      throw new Error(`The simulation has no job "${what}".`);
  }
}
