import { basename, dirname, join, resolve } from "node:path";
import { realPath } from "@/lib/home/real-path";

/** Has strace name each path that a command touches with success, and where each descriptor really leads. */
export const STRACE = [
  "strace",
  "-ff",
  "-qq",
  "-z",
  "-y",
  "-s",
  "4096",
  "-e",
  "trace=%file,getcwd,bind",
  "-e",
  "signal=none",
];

const OPERATIONS = [
  [/^(mkdir|symlink|mknod|link)/, ["file-write-create"]],
  [/^(unlink|rmdir)/, ["file-write-unlink"]],
  [/^rename/, ["file-write-unlink", "file-write-create"]],
  [/^(f?chmod|utime|truncate)/, ["file-write-mode"]],
  // On macOS, getcwd opens the folder.
  [/^(execve|getcwd)/, ["file-read-data"]],
  [/^(newfstatat|statx|l?stat|f?access|readlink|chdir)/, ["file-read-metadata"]],
];

/** What Seatbelt would be asked for each line of a trace: `{ operation, path }`. */
export function accessesIn(trace, cwd) {
  // strace writes each byte outside ASCII in octal.
  const bytes = trace.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
  return Buffer.from(bytes, "latin1")
    .toString()
    .split("\n")
    .flatMap((line) => {
      const call = /^\w+/.exec(line)?.[0] ?? "";
      if (call.startsWith("open")) {
        const path = /= \d+<(.*)>$/.exec(line)?.[1];
        const operations = [
          !/O_WRONLY/.test(line) && "file-read-data",
          /O_WRONLY|O_RDWR/.test(line) && "file-write-data",
          /O_CREAT/.test(line) && "file-write-create",
        ];
        return path ? operations.flatMap((operation) => (operation ? { operation, path } : [])) : [];
      }
      if (call === "bind") {
        const path = /sun_path="(.+?)"/.exec(line)?.[1];
        return path ? { operation: "network-bind", path } : [];
      }
      const operations = OPERATIONS.find(([pattern]) => pattern.test(call))?.[1] ?? [];
      const named = [...line.matchAll(/(?:<([^>]*)>, )?"([^"]+)"/g)].map(([, at, path]) => resolve(at ?? cwd, path));
      const paths = call.startsWith("rename") ? named : /^(sym)?link/.test(call) ? named.slice(-1) : named.slice(0, 1);
      return paths.flatMap((path) =>
        operations.map((operation) => ({ operation, path: join(realPath(dirname(path)), basename(path)) })),
      );
    });
}
