import { fork } from "node:child_process";
import { join } from "node:path";

/*
 * Loading Chief costs more than most commands do, so tests share a process that has it loaded.
 * It is not the test's own, which would lend Chief its environment, and which is so large that starting git from it is slow.
 */

const idle = [];

/** It grows with each command, and so does the time that it needs to start git. */
const LARGEST = 190 * 2 ** 20;

function takeProcess() {
  const options = { env: {}, execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] };
  return idle.pop() ?? fork(join(import.meta.dirname, "warm-cli-process.js"), options);
}

/** Runs one command of the built CLI. Its process is in `busy` meanwhile. */
export function runWarm(command, busy) {
  const child = takeProcess();
  const handles = [child, child.channel, child.stderr];
  for (const handle of handles) handle.ref();
  busy.add(child);
  return new Promise((resolve) => {
    let crash = "";
    const hear = (text) => {
      crash += text;
    };
    const died = (code) => resolve({ code, stdout: "", stderr: crash });
    child.stderr.on("data", hear);
    child.once("close", died).once("message", ({ ended, rss }) => {
      child.off("close", died).stderr.off("data", hear);
      // What a failed command left open is taken over only once its process has ended.
      if (ended.code !== 0 || rss > LARGEST) return child.once("exit", () => resolve(ended)).disconnect();
      for (const handle of handles) handle.unref();
      idle.push(child);
      resolve(ended);
    });
    child.send(command);
  }).finally(() => busy.delete(child));
}
