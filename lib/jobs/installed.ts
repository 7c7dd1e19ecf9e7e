/** A path in a folder that a package manager fills. */
export const INSTALLED =
  /(^|\/)(node_modules|\.?venv|site-packages|vendor|\.yarn|\.pnp\.[^/]*|\.bundle|Pods|target)(\/|$)/;
