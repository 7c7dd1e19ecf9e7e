// Runs one command of the built CLI after another; warm-cli.ts says why. Each gets the arguments, folder and environment
// that it is sent, and ends as a process would: when it has nothing left to wait for.
import { once } from "node:events";
import Database from "better-sqlite3";

const CLI = new URL("../../dist/workers/cli.js", import.meta.url);
let commands = 0;

// A command leaves its databases to be closed by its exit. It sets a pragma on each that it opens.
const databases = new Set();
const { pragma } = Database.prototype;
Database.prototype.pragma = function (...args) {
  databases.add(this);
  return pragma.apply(this, args);
};

function cleanUp() {
  for (const database of databases) database.close();
  databases.clear();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.removeAllListeners(signal);
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error");
  process.chdir("/");
}

process.on("message", async ({ args, cwd, env }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv.splice(2, Number.POSITIVE_INFINITY, ...args);
  process.exitCode = 0;
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    process[name].write = (text) => {
      output[name] += text;
      return true;
    };
  }

  process.channel.unref();
  // Under a new name the entry runs again. The chunks that it imports stay loaded.
  await Promise.all([import(`${CLI}?${commands++}`), once(process, "beforeExit")]);
  process.channel.ref();
  cleanUp();
  process.send({ ended: { code: process.exitCode, ...output }, rss: process.memoryUsage.rss() });
});
