import { createServer } from "node:http";

/** A host on loopback. `onRequest` is called before it answers. */
export async function makeProduction(first, onRequest) {
  const production = {
    live: first,
    /** The commits that were live before, oldest first. */
    earlier: [],
    healthy: true,
    /** Requests that it will answer with 503, and those that it has. */
    unavailable: 0,
    refused: 0,
    answersEveryPath: false,
    /** How Chief's next deploy goes, and the builds that have not finished. */
    nextDeploy: null,
    building: [],
    url: "",

    serve(commit, healthy = true) {
      if (commit !== production.live) production.earlier.push(production.live);
      Object.assign(production, { live: commit, healthy });
    },

    /** Returns the exit code. */
    deploy(commit) {
      const trouble = production.nextDeploy;
      production.nextDeploy = null;
      if (trouble === "slow") production.building.push(commit);
      else if (trouble !== "fails" && trouble !== "nothing") {
        production.building = [];
        production.serve(commit, !trouble);
      }
      return trouble === "fails" || trouble === "half" ? 1 : 0;
    },

    answer(path) {
      onRequest();
      const { live, healthy, answersEveryPath } = production;
      if (production.unavailable > 0) {
        production.unavailable--;
        production.refused++;
        return [503, "Starting"];
      }
      if (path === "/version") return [200, JSON.stringify({ commit: live })];
      if (path === "/health") return healthy ? [200, "ok"] : [500, "broken"];
      return answersEveryPath || path === `/builds/${live}.txt` ? [200, "<html>"] : [404, "Not found"];
    },
  };
  const server = createServer((request, response) => {
    const [status, text] = production.answer(request.url);
    response.writeHead(status).end(text);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  production.url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(production, { close: () => server.close() });
}
