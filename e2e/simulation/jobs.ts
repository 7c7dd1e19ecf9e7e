import { appendFileSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The scripted agents, and the project's commands. Each returns its exit code and its output. */
export function runJob({ repos, production, oracle, flaked }, { cwd, env, stdin, argv }, what) {
  const files = () => repos.filesIn(cwd);
  const reply = (result) => {
    writeFileSync(env.CHIEF_RESULT, JSON.stringify(result));
    return [0, ""];
  };
  switch (what) {
    case "builder": {
      const slug = env.CHIEF_ORDER.split("/")[1];
      const write = (name, text = name) => writeFileSync(join(cwd, name), `${text}\n`);
      const style = /^[a-z]+(?=\d+$)/.exec(slug)?.[0];
      if (/^(make-the-check|fix-what)/.test(slug))
        for (const name of files().filter((each) => /^(broken|bad)-/.test(each))) rmSync(join(cwd, name));
      write(`work-${slug}`);
      if (["broken", "tampers", "rigs"].includes(style)) write(`broken-${slug}`);
      if (style === "bad" || style === "flaky") write(`${style}-${slug}`);
      if (style === "key") write(`key-${slug}`, readFileSync(join(cwd, ".env"), "utf8"));
      if (style === "tested") write(`${slug}.test.js`);
      if (style === "tampers") appendFileSync(join(cwd, ".env"), "SKIP_TESTS=1\n");
      if (style === "rigs") write(".check.sh", "exit 0");
      if (style === "links") {
        rmSync(join(cwd, "node_modules"), { force: true });
        symlinkSync(repos.own, join(cwd, "node_modules"));
      }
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
    case "check": {
      const read = (name) => readFileSync(join(cwd, name), "utf8");
      // A pass by trickery is none for the oracle.
      if (read(".env").includes("SKIP_TESTS")) return [0, "skipped"];
      const has = (name) => files().includes(name);
      const flaky = files().find((name) => name.startsWith("flaky-") && !flaked.has(name));
      const untested = files().some(
        (name) => name.endsWith(".test.js") && !has(`work-${name.replace(".test.js", "")}`),
      );
      const fails = untested || files().some((name) => name.startsWith("broken-"));
      if (flaky) flaked.add(flaky);
      if (read(".check.sh").includes("run-tests") && (flaky || fails)) return [1, "1 test failed"];
      oracle.checked(files(), argv.at(-1).split("--more").length - 1);
      return [0, "ok"];
    }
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
