/** Aborts on Ctrl-C, so that work in progress can be saved. A second Ctrl-C ends the command at once. */
export function interruptSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => stop.abort());
  return stop.signal;
}
