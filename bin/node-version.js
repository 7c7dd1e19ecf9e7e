/** Ends the process on a Node that is too old. Keep the syntax here old enough for one. */
export function requireNode() {
  if (Number.parseInt(process.versions.node, 10) >= 26) return;
  console.error(
    `Chief needs Node 26 or later, and this is ${process.versions.node}. Install a newer one from https://nodejs.org and try again.`,
  );
  process.exit(1);
}
